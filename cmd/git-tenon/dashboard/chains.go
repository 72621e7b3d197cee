package dashboard

import (
	"git-tenon/engine"
	"git-tenon/engine/chain"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

type chainList struct {
	Chains []engine.ChainInfo    `json:"chains"`
	Held   []engine.KnownCommand `json:"held"`
}

func chains(e *engine.Engine, _ query) (list chainList, err error) {
	if list.Chains, err = e.ListChains(); err != nil {
		return list, err
	}
	list.Held, err = e.HeldCommands()
	return list, err
}

func openChain(e *engine.Engine, q query) (chain.Draft, error) {
	library, err := e.Chains()
	if err != nil {
		return chain.Draft{}, err
	}
	draft, err := library.Open(q.Get("name"))
	if chain.Personal(draft.File) {
		return chain.Draft{}, fault.New("outside-repository", "the Chain %s is your own, in %s, and only the repository's files are edited here", draft.Name, text.Path(draft.File)).
			WithHint("edit that file, or copy it into .warden/workflows/")
	}
	return draft, err
}

func skills(e *engine.Engine, q query) ([]*chain.Skill, error) {
	library, err := e.Chains()
	if err != nil {
		return nil, err
	}
	return library.Skills(q.Get("search"))
}

type heldDecision struct {
	ID    string `json:"id"`
	Trust bool   `json:"trust"`
}

func decideHeld(e *engine.Engine, in heldDecision) (engine.KnownCommands, error) {
	known, err := e.Commands(in.ID)
	if err != nil {
		return known, err
	}
	if in.Trust {
		return known, e.Trust(known.Commands)
	}
	return known, e.Distrust(known.Commands)
}
