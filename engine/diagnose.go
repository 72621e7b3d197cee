package engine

import (
	"errors"
	"io/fs"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// SetupCheck is the result of one check of the set-up.
type SetupCheck struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Hint   string `json:"hint"`
}

// Diagnose checks what commands and hooks rely on.
func (e *Engine) Diagnose() []SetupCheck {
	var results []SetupCheck
	for _, check := range []struct {
		name string
		run  func() (string, error)
	}{
		{"git", gitstate.Version},
		{"identity", func() (string, error) {
			person, err := e.repo.Identity()
			return person.String(), err
		}},
		{"workflows", e.diagnoseWorkflows},
		{"config", e.diagnoseConfig},
		{"changes", e.diagnoseChanges},
	} {
		detail, err := check.run()
		result := SetupCheck{Name: check.name, OK: err == nil, Detail: detail}
		if err != nil {
			result.Detail, result.Hint = Explain(err).Message, Explain(err).Hint
		}
		results = append(results, result)
	}
	return results
}

func (e *Engine) diagnoseWorkflows() (string, error) {
	workflows, err := ListWorkflows(e.Library())
	var invalid []string
	for _, w := range workflows {
		if !w.Valid {
			invalid = append(invalid, w.Name)
		}
	}
	if len(invalid) > 0 {
		return "", fault.New(codeInvalidFile, "invalid: %s", strings.Join(invalid, ", ")).WithHint("git tenon workflow validate")
	}
	return text.Count(len(workflows), "valid Workflow"), err
}

func (e *Engine) diagnoseConfig() (string, error) {
	if e.repo.WorkTree == "" {
		return "no working tree to check", nil
	}
	files, err := e.workFiles()
	if err != nil {
		return "", err
	}
	if _, err := fs.Stat(files, project.File); errors.Is(err, fs.ErrNotExist) {
		return "no " + project.File + ", and none is needed", nil
	}
	if _, err := loadRules(files); err != nil {
		explained := Explain(err)
		return "", fault.New(explained.Code, "%s is invalid", project.File).WithHint("%s", explained.Message)
	}
	return project.File + " is valid", nil
}

func (e *Engine) diagnoseChanges() (string, error) {
	rows, err := e.store.ActiveRows()
	for _, row := range rows {
		if row.Status != store.Unreadable {
			continue
		}
		if _, err := e.store.Load(row.Key); err != nil {
			return "", err
		}
	}
	return text.Count(len(rows), "active Change"), err
}
