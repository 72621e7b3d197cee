package engine

import (
	"slices"
	"strings"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
)

// Standing is what the gate makes of a command today.
type Standing string

// The standings. Untrusted and Held wait for a person.
const (
	Untrusted Standing = "untrusted"
	Held      Standing = "held"
	Trusted   Standing = "trusted"
	Allowed   Standing = "allowed"
	Denied    Standing = "denied"
)

// KnownCommand is a command that something here would run.
type KnownCommand struct {
	ID string `json:"id"`
	command.Command
	Status Standing `json:"status"`
	// Reason explains what a rule allows or denies.
	Reason string `json:"reason,omitempty"`
}

// Waits reports whether trusting the command would change anything.
func (k KnownCommand) Waits() bool { return k.Status == Untrusted || k.Status == Held }

// KnownCommands lists commands, and Notices what could not be searched for more.
type KnownCommands struct {
	Commands []KnownCommand `json:"commands"`
	Notices  []string       `json:"notices"`
}

// Commands lists what the repository and its active Changes would run, what is held
// and what is trusted. With ids, which may be shortened, it lists only those.
func (e *Engine) Commands(ids ...string) (KnownCommands, error) {
	told := notices{}
	named, err := e.namedCommands(&told)
	if err != nil {
		return KnownCommands{}, err
	}
	all, err := e.standings(named)
	if err != nil || len(ids) == 0 {
		return KnownCommands{all, told}, err
	}
	var chosen []KnownCommand
	for _, id := range ids {
		matches := slices.DeleteFunc(slices.Clone(all), func(k KnownCommand) bool { return id == "" || !strings.HasPrefix(k.ID, id) })
		if len(matches) != 1 {
			return KnownCommands{}, fault.New("unknown-id", "%d commands have an id that starts with %q", len(matches), id).WithHint("git tenon trust lists them")
		}
		chosen = append(chosen, matches[0])
	}
	return KnownCommands{chosen, told}, nil
}

// HeldCommands lists the commands that unattended runs left for a person to decide.
func (e *Engine) HeldCommands() ([]KnownCommand, error) {
	all, err := e.standings(nil)
	return slices.DeleteFunc(all, func(k KnownCommand) bool { return k.Status != Held }), err
}

// Trust allows exactly those of the commands that wait for it, and marks them so.
func (e *Engine) Trust(commands []KnownCommand) error {
	if err := RequirePerson("trust commands"); err != nil {
		return err
	}
	for i, known := range commands {
		if !known.Waits() {
			continue
		} else if err := e.trustStore().Trust(known.Command); err != nil {
			return err
		}
		commands[i].Status = Trusted
	}
	return nil
}

// Distrust makes the commands ask again, takes them off the held list, and marks them so.
func (e *Engine) Distrust(commands []KnownCommand) error {
	for i, known := range commands {
		if err := e.trustStore().Revoke(known.Command); err != nil {
			return err
		} else if err := e.trustStore().Release(known.Command); err != nil {
			return err
		}
		if known.Status == Trusted || known.Status == Held {
			commands[i].Status = Untrusted
		}
	}
	return nil
}

// standings judges the named commands, and those that are held or trusted, once each.
func (e *Engine) standings(named []command.Command) ([]KnownCommand, error) {
	gate, err := e.commandGate()
	if err != nil {
		return nil, err
	}
	gate.TrustAll = false
	held, err := gate.Store.Held()
	if err != nil {
		return nil, err
	}
	trusted, err := gate.Store.Trusted()
	if err != nil {
		return nil, err
	}
	stored := map[string]Standing{}
	for _, c := range held {
		stored[c.ID()] = Held
	}
	for _, c := range trusted {
		stored[c.ID()] = Trusted
	}
	all, listed := []KnownCommand{}, map[string]bool{}
	for _, c := range slices.Concat(named, held, trusted) {
		known := KnownCommand{ID: c.ID(), Command: c, Status: Untrusted}
		if listed[known.ID] {
			continue
		}
		listed[known.ID] = true
		switch verdict, err := gate.Judge(c); {
		case err != nil:
			return nil, err
		case verdict.Decision == command.Deny:
			known.Status, known.Reason = Denied, verdict.Reason
		case verdict.Decision == command.Allow && stored[known.ID] != Trusted:
			known.Status, known.Reason = Allowed, verdict.Reason
		case stored[known.ID] != "":
			known.Status = stored[known.ID]
		}
		all = append(all, known)
	}
	return all, nil
}
