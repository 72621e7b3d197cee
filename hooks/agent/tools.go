package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/command"
	"git-tenon/engine/fault"
	"git-tenon/engine/project"
	"git-tenon/engine/text"
)

// The tools that matter before and after a call, as a hook's matcher lists them.
const (
	ToolsBefore = "Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|Skill|Agent|Task"
	ToolsAfter  = "Edit|MultiEdit|Write|NotebookEdit|Skill|Read"
)

// toolInput has the fields that we read of those tools' inputs.
type toolInput struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Skill        string `json:"skill"`
	SubagentType string `json:"subagent_type"`
	Offset       int    `json:"offset"`
	Limit        int    `json:"limit"`

	// target is what the call is about: its command, file, skill or agent.
	target string
}

// input reads the call of one of the listed tools. For any other it returns nil.
func (h *hook) input(tools string) (*toolInput, error) {
	if !strings.Contains("|"+tools+"|", "|"+h.Tool+"|") {
		return nil, nil
	}
	var in toolInput
	if err := json.Unmarshal(h.Input, &in); err != nil {
		return nil, malformed(fmt.Errorf("tool_input: %w", err))
	}
	switch h.Tool {
	case "Bash", "PowerShell":
		in.target = in.Command
	case "Monitor":
		if in.target = in.Command; in.target == "" {
			return nil, nil // it can watch without a command
		}
	case "Skill":
		in.target = in.Skill
	case "Agent", "Task":
		in.target = cmp.Or(in.SubagentType, "general-purpose")
	default:
		in.target = cmp.Or(in.NotebookPath, in.FilePath)
	}
	if in.target == "" {
		return nil, malformed(fmt.Errorf("tool_input does not say what %s is to work on", h.Tool))
	}
	return &in, nil
}

func (h *hook) beforeTool() error {
	in, err := h.input(ToolsBefore)
	if in == nil {
		return err
	}
	switch h.Tool {
	case "Bash", "PowerShell", "Monitor":
		return h.checkCommand(in.target)
	case "Skill", "Agent", "Task":
		return h.onCall((*engine.Engine).CheckCall, engine.Call{Name: in.target, Agent: h.Tool != "Skill"})
	}
	return h.onFile(in.target, (*engine.Engine).CheckEdit)
}

func (h *hook) checkCommand(script string) error {
	if bypass, found := command.FindBypass(script); found {
		return fault.New("bypass", "this command %s, which only a person may do", bypass).
			WithHint("meet the conditions that git tenon status lists, or ask the user to run it").WithExit(fault.Blocked)
	}
	top, _, err := h.locate(".")
	if top == "" {
		return err
	}
	objection := engine.CheckRules(top, script)
	if objection == nil {
		return nil
	}
	return h.in(top, func(e *engine.Engine) error {
		if held, err := e.InChange(); !held {
			return err
		}
		return objection
	})
}

func (h *hook) afterTool() (string, error) {
	in, err := h.input(ToolsAfter)
	switch {
	case in == nil:
		return "", err
	case h.Tool == "Skill":
		return "", h.onCall((*engine.Engine).BeginCall, engine.Call{Name: in.target})
	case h.Tool == "Read" && engine.IsDocument(in.target) && h.readWhole(in):
		return "", h.onFile(in.target, (*engine.Engine).NoteRead)
	case h.Tool == "Read":
		return "", nil
	}
	return h.afterEdit(in.target)
}

// afterEdit runs the automations, and tells the agent of those that did not pass.
func (h *hook) afterEdit(name string) (told string, err error) {
	top, path, err := h.locate(name)
	if top == "" {
		return "", err
	}
	if _, err := os.Lstat(filepath.Join(top, project.File)); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	var output strings.Builder
	h.opts.Messages = &output
	err = h.in(top, func(e *engine.Engine) error {
		notices, err := e.AfterEdit([]string{path})
		if len(notices) > 0 {
			told = text.CutBytes(text.Block("git tenon: "+strings.Join(notices, "\n")+"\n"+output.String()), 4000)
		}
		return err
	})
	return told, err
}

// readWhole reports whether a Read showed all of its file.
func (h *hook) readWhole(in *toolInput) bool {
	var response struct {
		File struct {
			StartLine  int  `json:"startLine"`
			NumLines   int  `json:"numLines"`
			TotalLines int  `json:"totalLines"`
			Truncated  bool `json:"truncatedByTokenCap"`
		} `json:"file"`
	}
	_ = json.Unmarshal(h.Response, &response) // in any other shape it says nothing of lines
	shown := response.File
	if shown.Truncated || in.Offset > 1 || shown.StartLine > 1 {
		return false
	}
	if shown.TotalLines > 0 && shown.NumLines >= shown.TotalLines {
		return true
	}
	const defaultLimit = 2000
	data, err := os.ReadFile(h.absolute(in.target))
	return err == nil && bytes.Count(bytes.TrimRight(data, "\r\n"), []byte("\n")) < cmp.Or(shown.NumLines, in.Limit, defaultLimit)
}
