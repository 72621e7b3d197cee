package workflow

import (
	"gopkg.in/yaml.v3"

	"git-tenon/engine/yamlfile"
)

// What to write in place of the keys that older Workflows have.
const (
	useGuards    = "documents are recorded by themselves: write a required-output guard for a file, and field-nonempty or field-equals for a field"
	useRounds    = "write max_rounds on the review step"
	useReviewers = "list the step's reviewers under agents.reviewers"
)

func (workflowYAML) RemovedKeys() map[string]string {
	return map[string]string{
		"document_contract": useGuards,
		"review_budget":     useRounds,
		"openspec_contract": "write openspec: true, or spec: openspec on a Track",
	}
}

func (trackYAML) RemovedKeys() map[string]string { return workflowYAML{}.RemovedKeys() }

func (stepYAML) RemovedKeys() map[string]string {
	return map[string]string{"document_contract": useGuards, "review_budget": useRounds, "review_lanes": useReviewers}
}

func (skillYAML) RemovedKeys() map[string]string {
	return map[string]string{"kind": useReviewers, "review_lane": useReviewers}
}

// emptyOnly gives the removed keys that may stay while they are empty.
func (s *stepYAML) emptyOnly() map[string]*yaml.Node {
	return map[string]*yaml.Node{"inputs": &s.Inputs, "outputs": &s.Outputs, "artifacts": &s.Artifacts}
}

func (s *stepYAML) refuseRemoved(doc *yamlfile.Doc) {
	for key, node := range s.emptyOnly() {
		if len(node.Content) > 0 || node.Value != "" {
			doc.KeyErrorf(node, "the key %q was removed; %s", key, useGuards)
		}
	}
	if doc.Has(&s.TestPolicy) {
		doc.KeyErrorf(&s.TestPolicy, `the key "test_policy" of step %s was removed; write test: none, plan, changed or full`, yamlfile.Quote(s.ID))
	}
}
