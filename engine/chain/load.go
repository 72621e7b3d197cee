package chain

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

const (
	// MaxDepth is how many levels of Chains may lie below the one that is run.
	MaxDepth = 5
	// MaxSteps bounds a run, which a few small files could otherwise make endless.
	MaxSteps = 10_000
)

// Load reads a Chain with every Chain and skill below it, each file once. The problems
// of all those files come together, as a fault that wraps a [*yamlfile.Error].
func (l Library) Load(name string) (*Chain, error) {
	ld := loader{
		Library: l, chains: map[string]*Chain{}, skills: map[string]*Skill{}, docs: map[*Chain]*yamlfile.Doc{},
		chainNames: sync.OnceValues(l.Names), skillNames: sync.OnceValues(l.skillIDs),
	}
	root, err := ld.chain(name)
	if err != nil {
		return nil, err
	}
	ld.checkLimits(root)
	var problems []yamlfile.Problem
	for _, c := range ld.order {
		if found, ok := errors.AsType[*yamlfile.Error](ld.docs[c].Err()); ok {
			problems = append(problems, found.Problems...)
		}
	}
	if len(problems) > 0 {
		return nil, fault.New("invalid-file", "%w", &yamlfile.Error{Problems: problems})
	}
	return root, nil
}

type loader struct {
	Library
	chains                 map[string]*Chain
	skills                 map[string]*Skill
	docs                   map[*Chain]*yamlfile.Doc
	order                  []*Chain
	open                   []string // the Chains being loaded, outermost first
	chainNames, skillNames func() ([]string, error)
}

func (ld *loader) chain(name string) (*Chain, error) {
	if at := slices.Index(ld.open, name); at >= 0 {
		return nil, fmt.Errorf("these Chains form a cycle: %s -> %s; remove one of the steps", strings.Join(ld.open[at:], " -> "), name)
	}
	if c := ld.chains[name]; c != nil {
		return c, nil
	}
	file, data, err := ld.findChain(name)
	if err != nil {
		return nil, err
	}
	if file == "" {
		return nil, unknownChain(name, ld.chainNames)
	}
	c := &Chain{Name: name, File: file}
	doc := yamlfile.Decode(file, data, c)
	ld.chains[name], ld.docs[c], ld.order = c, doc, append(ld.order, c)
	if c.Name != name {
		doc.Errorf(&c.Name, "the name %s is not the file's, %q; make them agree", yamlfile.Quote(c.Name), name)
	}
	if len(c.Steps) == 0 {
		doc.Errorf(&c.Steps, "a Chain needs at least one step; add one with kind and ref")
	}
	ld.open = append(ld.open, name)
	for i := 0; i < len(c.Steps) && !doc.Full(); i++ {
		step := &c.Steps[i]
		step.source = fmt.Sprintf("%s:%d", file, doc.Line(step))
		if step.Kind == KindChain && step.TimeoutS != 0 {
			doc.Errorf(&step.TimeoutS, "timeout_s limits a command or a skill; put it on the steps of %s", yamlfile.Quote(step.Ref))
		}
		if err := ld.link(step); err != nil {
			doc.Errorf(&step.Ref, "%v", err)
		}
	}
	ld.open = ld.open[:len(ld.open)-1]
	c.summarise()
	return c, nil
}

// link finds what a step refers to.
func (ld *loader) link(step *Step) (err error) {
	switch step.Kind {
	case KindChain:
		step.chain, err = ld.chain(step.Ref)
	case KindSkill:
		if ld.skills[step.Ref] == nil {
			ld.skills[step.Ref], err = ld.skill(step.Ref, ld.skillNames)
		}
		step.skill = ld.skills[step.Ref]
	case KindCommand:
		if strings.ContainsRune(step.Ref, 0) {
			err = errors.New("a command cannot hold a NUL character; remove it")
		}
	}
	return err
}

func (ld *loader) checkLimits(root *Chain) {
	if root.size > MaxSteps {
		ld.docs[root].Errorf(&root.Steps, "with its sub-Chains written out, this is over the limit of %d steps; repeat fewer of them", MaxSteps)
	}
	if root.depth <= MaxDepth {
		return
	}
	// Follow the deepest path, to point at the step that goes one level too far.
	path := []string{root.Name}
	for c := root; ; {
		step := &c.Steps[slices.IndexFunc(c.Steps, func(s Step) bool { return s.chain != nil && s.chain.depth == c.depth-1 })]
		if path = append(path, step.Ref); len(path) > MaxDepth+1 {
			ld.docs[c].Errorf(&step.Ref, "Chains nest at most %d deep, and this is one level more: %s; move its steps up", MaxDepth, strings.Join(path, " -> "))
			return
		}
		c = step.chain
	}
}

const nameRule = "a name has only letters, digits and - _ . : and starts with none of - ."

func unknownChain(name string, known func() ([]string, error)) error {
	return unknown("Chain", name, known, ".warden/workflows/<name>.yaml").WithHint("git tenon chain list")
}

// unknown explains a name that nothing answers to. example says where one would go.
func unknown(noun, name string, known func() ([]string, error), example string) *fault.Error {
	advice := "create " + example
	switch choices, err := known(); {
	case !validName(name):
		advice = nameRule
	case err != nil:
		advice = "listing the others failed: " + err.Error()
	case len(choices) > 0:
		advice = text.Line(text.Choices(name, choices))
	}
	return fault.New("unknown-"+strings.ToLower(noun), "there is no %s %s; %s", noun, yamlfile.Quote(name), advice)
}
