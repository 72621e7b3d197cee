package main

import (
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/text"
)

// showAnnotations prints GitHub's workflow commands. Each is one line, and none
// starts with anybody's text, so no name or message can become a command.
func showAnnotations(c *call, v *engine.Verification) {
	// The runner also obeys "##[" in the middle of a line.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [", ":", "%3A", ",", "%2C")
	annotate := func(level, title, file, message string) {
		properties := "title=" + property.Replace(title)
		if file != "" {
			properties += ",file=" + property.Replace(file)
		}
		c.out.line("::%s %s::%s", level, properties, data.Replace(message))
	}
	for _, finding := range v.Blockers {
		file := ""
		if len(finding.Paths) > 0 {
			file = finding.Paths[0]
		}
		annotate("error", "git tenon: "+finding.Code, file, located(finding)+"\n"+finding.Hint)
	}
	for _, change := range v.Changes {
		var claims []string
		for _, result := range change.Results {
			if result.Basis == engine.Recorded {
				claims = append(claims, result.Step+": "+result.What)
			}
		}
		if len(claims) > 0 {
			annotate("notice", "git tenon: recorded, not verified, in "+change.Change, "", strings.Join(claims, "\n"))
		}
	}
	annotate("notice", "git tenon verify", "", conclusion(v))
}

func showMarkdown(c *call, v *engine.Verification) {
	p := c.out
	p.line("## git tenon verify\n\n%s", markdown(conclusion(v)))
	if len(v.Blockers) > 0 {
		p.line("\n| Unmet condition | Code | Way on |\n| --- | --- | --- |")
	}
	for _, finding := range v.Blockers {
		p.line("| %s | %s | %s |", markdown(located(finding)), markdown(finding.Code), markdown(finding.Hint))
	}
	for _, change := range v.Changes {
		p.line("\n### %s\n\n%s, %s", markdown(change.Change), markdown(planName(change.Workflow, change.Track)), markdown(standing(change)))
		if len(change.Results) > 0 {
			p.line("\n| Step | Result | Basis |\n| --- | --- | --- |")
		}
		for _, result := range change.Results {
			p.line("| %s | %s | %s |", markdown(result.Step), markdown(result.What), result.Basis)
		}
	}
}

// markdown makes text stand for itself, on one line.
func markdown(s string) styled {
	var out strings.Builder
	for i, line := range strings.Split(s, "\n") {
		if i > 0 {
			out.WriteString("<br>")
		}
		for _, r := range text.Line(line) {
			if strings.ContainsRune("\\`*_[]<>|&!#~$@", r) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
		}
	}
	return styled(out.String())
}
