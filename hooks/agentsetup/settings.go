package agentsetup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"git-tenon/engine/fault"
	"git-tenon/hooks/agent"
)

const (
	settingsPath = ".claude/settings.json"
	// hookCommand leaves git out, which would add a process to every tool call.
	hookCommand = "git-tenon hook agent"
	bom         = "\ufeff"
)

// group is an entry in an event's list of hooks.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Timeout is in seconds.
	Timeout int `json:"timeout,omitempty"`
}

type subscription struct {
	event, matcher string
	timeout        int
}

func subscriptions() []subscription {
	return []subscription{
		{event: agent.SessionStart},
		{event: agent.PreToolUse, matcher: agent.ToolsBefore},
		{event: agent.PostToolUse, matcher: agent.ToolsAfter},
		{event: agent.TypedCommand},
		{event: agent.SubagentStart},
		{event: agent.SubagentStop},
		// This event alone gets only 1.5 s by default, and a skill that is never ended
		// would be credited with whatever anyone writes next.
		{event: agent.SessionEnd, timeout: 30},
	}
}

// settings is the file as a syntax tree that keeps every byte of it.
type settings struct {
	tree hujson.Value
	top  *hujson.Object
	bom  string
	// newline and indent are the file's own. Both are empty if it is all on one line.
	newline, indent string
}

func invalidSettings(why error) error {
	return fault.New("invalid-file", "nothing was changed, because %s is not valid: %w", settingsPath, why).
		WithHint("correct the file and run the command again")
}

func parseSettings(text string) (s *settings, err error) {
	s = &settings{}
	if rest, ok := strings.CutPrefix(text, bom); ok {
		s.bom, text = bom, rest
	}
	// hujson would also take comments and trailing commas, which Claude Code does not.
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); bad {
		return nil, invalidSettings(fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), syntax))
	}
	if s.tree, err = hujson.Parse([]byte(text)); err != nil {
		return nil, invalidSettings(err)
	}
	var ok bool
	if s.top, ok = s.tree.Value.(*hujson.Object); !ok {
		return nil, invalidSettings(errors.New("it must be a JSON object"))
	}
	if len(s.top.Members) == 0 {
		s.newline, s.indent = withEndingsOf(text, "\n"), "  "
	} else if lead := string(s.top.Members[0].Name.BeforeExtra); strings.Contains(lead, "\n") {
		s.newline, s.indent = withEndingsOf(text, "\n"), lead[strings.LastIndex(lead, "\n")+1:]
	}
	return s, nil
}

func (s *settings) String() string { return s.bom + s.tree.String() }

// lineAt starts a line that is so many levels deep.
func (s *settings) lineAt(depth int) hujson.Extra {
	return hujson.Extra(s.newline + strings.Repeat(s.indent, depth))
}

// lookup returns the value of a key, or nil. Of two equal keys the last counts.
func lookup(object *hujson.Object, key string) hujson.ValueTrimmed {
	for _, member := range slices.Backward(object.Members) {
		if member.Name.Value.(hujson.Literal).String() == key {
			return member.Value.Value
		}
	}
	return nil
}

// ensure returns the value of a key at some depth, first adding it as empty if need be.
func ensure[T hujson.ValueTrimmed](s *settings, object *hujson.Object, depth int, key string, empty T) (T, error) {
	if found := lookup(object, key); found != nil {
		value, ok := found.(T)
		if !ok {
			return value, invalidSettings(fmt.Errorf("%q must be a JSON %s", key, map[hujson.Kind]string{'{': "object", '[': "list"}[empty.Kind()]))
		}
		return value, nil
	}
	if len(object.Members) == 0 {
		object.AfterExtra = s.lineAt(depth - 1)
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: s.lineAt(depth), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
	})
	return empty, nil
}

func addHooks(old string) (string, error) {
	if strings.TrimSpace(old) == "" {
		old = withEndingsOf(old, "{}\n")
	}
	s, err := parseSettings(old)
	if err != nil {
		return "", err
	}
	events, err := ensure(s, s.top, 1, "hooks", &hujson.Object{})
	if err != nil {
		return "", err
	}
	for _, wanted := range subscriptions() {
		groups, err := ensure(s, events, 2, wanted.event, &hujson.Array{})
		if err != nil {
			return "", err
		}
		// One that is there stays as it is: the user may have given it a timeout.
		if slices.ContainsFunc(groups.Elements, func(group hujson.Value) bool { return slices.ContainsFunc(handlersOf(group).Elements, isOurs) }) {
			continue
		}
		if err := s.addGroup(groups, group{Matcher: wanted.matcher, Hooks: []handler{{Type: "command", Command: hookCommand, Timeout: wanted.timeout}}}); err != nil {
			return "", err
		}
	}
	return s.String(), nil
}

func (s *settings) addGroup(groups *hujson.Array, ours group) error {
	const depth = 3
	data, err := json.MarshalIndent(ours, strings.Repeat(s.indent, depth), s.indent)
	if err != nil {
		return err
	}
	value, err := hujson.Parse(bytes.ReplaceAll(data, []byte("\n"), []byte(s.newline)))
	if len(groups.Elements) == 0 {
		groups.AfterExtra = s.lineAt(depth - 1)
	}
	value.BeforeExtra = s.lineAt(depth)
	groups.Elements = append(groups.Elements, value)
	return err
}

func handlersOf(group hujson.Value) *hujson.Array {
	if object, ok := group.Value.(*hujson.Object); ok {
		if handlers, ok := lookup(object, "hooks").(*hujson.Array); ok {
			return handlers
		}
	}
	return &hujson.Array{}
}

func isOurs(value hujson.Value) bool {
	var h struct{ Command string }
	return json.Unmarshal(value.Pack(), &h) == nil && (h.Command == hookCommand || h.Command == "git tenon hook agent")
}

// removeHooks takes out our handlers, and whatever held nothing else.
func removeHooks(old string) (string, error) {
	if strings.TrimSpace(old) == "" {
		return old, nil
	}
	s, err := parseSettings(old)
	if err != nil {
		return "", err
	}
	emptied := dropMembers(s.top, func(member hujson.ObjectMember) bool {
		events, ok := member.Value.Value.(*hujson.Object)
		return ok && member.Name.Value.(hujson.Literal).String() == "hooks" && dropMembers(events, func(event hujson.ObjectMember) bool {
			groups, ok := event.Value.Value.(*hujson.Array)
			return ok && dropElements(groups, func(group hujson.Value) bool { return dropElements(handlersOf(group), isOurs) })
		})
	})
	if emptied {
		return "", nil
	}
	return s.String(), nil
}

// dropMembers and dropElements report whether dropping has left nothing. Space
// after the last value would be written with a comma behind it.
func dropMembers(object *hujson.Object, drop func(hujson.ObjectMember) bool) (emptied bool) {
	had := len(object.Members)
	if object.Members = slices.DeleteFunc(object.Members, drop); len(object.Members) == 0 {
		return had > 0
	}
	object.Members[len(object.Members)-1].Value.AfterExtra = nil
	return false
}

func dropElements(array *hujson.Array, drop func(hujson.Value) bool) (emptied bool) {
	had := len(array.Elements)
	if array.Elements = slices.DeleteFunc(array.Elements, drop); len(array.Elements) == 0 {
		return had > 0
	}
	array.Elements[len(array.Elements)-1].AfterExtra = nil
	return false
}
