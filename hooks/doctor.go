package hooks

import (
	"cmp"

	"git-tenon/engine"
	"git-tenon/engine/fault"
)

// Diagnosis is what doctor found.
type Diagnosis struct {
	OK     bool                `json:"ok"`
	Checks []engine.SetupCheck `json:"checks"`
}

// Exit fails a diagnosis that found something wrong.
func (d Diagnosis) Exit() fault.Exit {
	if d.OK {
		return 0
	}
	return fault.Failed
}

// Doctor checks the set-up and whether each hook really runs.
func Doctor(e *engine.Engine) (Diagnosis, error) {
	report, err := Inspect(e.Repo())
	if err != nil {
		return Diagnosis{}, err
	}
	diagnosis := Diagnosis{OK: true, Checks: e.Diagnose()}
	for _, hook := range report.Hooks {
		diagnosis.Checks = append(diagnosis.Checks, engine.SetupCheck{Name: hook.Name, OK: hook.OK(), Detail: cmp.Or(hook.Detail, string(hook.State)), Hint: hook.Hint})
	}
	for _, check := range diagnosis.Checks {
		diagnosis.OK = diagnosis.OK && check.OK
	}
	return diagnosis, nil
}
