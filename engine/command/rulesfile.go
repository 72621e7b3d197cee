package command

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"git-tenon/engine/yamlfile"
)

type rulesFile struct {
	Rules []struct {
		Name     string   `yaml:"name" required:"true"`
		Decision Decision `yaml:"decision" required:"true" enum:"allow,ask,deny"`
		Match    string   `yaml:"match" required:"true"`
	} `yaml:"rules"`
}

// LoadRules reads rules.yaml in the user's configDir, which may be "", and
// .tenon/rules.yaml in project, which may be nil. The project's allow rules are left
// out, each with a warning for the user.
func LoadRules(configDir string, project fs.FS) (rules Rules, warnings []string, err error) {
	// Both spellings are read, so that neither can hide a deny in the other.
	for _, name := range []string{"rules.yaml", "rules.yml"} {
		// A relative folder would be looked up in the repository, and let that allow.
		if filepath.IsAbs(configDir) {
			file := filepath.Join(configDir, name)
			own, err := readRules(file, yamlfile.ReadFile)
			if err != nil {
				return nil, nil, err
			}
			rules = append(rules, own...)
		}
		if project == nil {
			continue
		}
		theirs, err := readRules(".tenon/"+name, func(file string) ([]byte, error) { return yamlfile.ReadFS(project, file, file) })
		if err != nil {
			return nil, nil, err
		}
		for _, rule := range theirs {
			if rule.Decision == Allow {
				warnings = append(warnings, fmt.Sprintf("%s: rule %q has no effect: a repository can only ask or deny; to allow, put it in your own rules", rule.Source, rule.Name))
			} else {
				rules = append(rules, rule)
			}
		}
	}
	return rules, warnings, nil
}

func readRules(file string, read func(string) ([]byte, error)) (Rules, error) {
	data, err := read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var parsed rulesFile
	doc := yamlfile.Decode(file, data, &parsed)
	var rules Rules
	for i := range parsed.Rules {
		entry := &parsed.Rules[i]
		words, ok := ruleWords(entry.Match)
		if !ok {
			doc.Errorf(&entry.Match, "match must be a program and plain arguments, such as \"git push --force\"; "+
				"further arguments are always covered, so leave out wildcards, variables and operators")
		}
		rules = append(rules, Rule{entry.Name, entry.Decision, words, fmt.Sprintf("%s:%d", file, doc.Line(entry))})
	}
	return rules, doc.Err()
}

func ruleWords(match string) ([]string, bool) {
	var words []string
	plain := true
	for parsed, err := range syntax.NewParser().WordsSeq(shallow{strings.NewReader(match)}) {
		word := readWord(parsed)
		plain = plain && err == nil && !word.Dynamic
		words = append(words, word.Text)
	}
	return words, plain && len(words) > 0 && !slices.Contains(words, "") && !strings.Contains(words[0], "=")
}
