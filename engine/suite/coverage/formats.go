package coverage

import (
	"bufio"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/tools/cover"
)

// maxBlockLines keeps a damaged line number from being walked to.
const maxBlockLines = 100_000

func (p *Profile) readGo(r io.Reader) error {
	profiles, err := cover.ParseProfilesFromReader(r)
	var statements Count
	for _, profile := range profiles {
		for _, block := range profile.Blocks {
			if block.EndLine-block.StartLine > maxBlockLines {
				return fmt.Errorf("a block is longer than %d lines", maxBlockLines)
			}
			statements.Total += block.NumStmt
			if block.Count > 0 {
				statements.Covered += block.NumStmt
			}
			for i := 0; block.NumStmt > 0 && i <= block.EndLine-block.StartLine; i++ {
				p.line(profile.FileName, block.StartLine+i, block.Count > 0)
			}
		}
	}
	p.Totals[Statements] = statements
	return err
}

func (p *Profile) readSummary(r io.Reader) error {
	var summary struct{ Total map[string]Count }
	err := json.NewDecoder(r).Decode(&summary)
	for _, figure := range []string{Lines, Branches, Functions, Statements} {
		if count, ok := summary.Total[figure]; ok {
			p.Totals[figure] = count
		}
	}
	return err
}

func (p *Profile) readCobertura(r io.Reader) error {
	type line struct {
		Number int     `xml:"number,attr"`
		Hits   float64 `xml:"hits,attr"`
	}
	var report struct {
		XMLName  xml.Name `xml:"coverage"`
		Covered  int      `xml:"branches-covered,attr"`
		Branches int      `xml:"branches-valid,attr"`
		Sources  []string `xml:"sources>source"`
		Classes  []struct {
			File    string `xml:"filename,attr"`
			Lines   []line `xml:"lines>line"`
			Methods []struct {
				Lines []line `xml:"lines>line"`
			} `xml:"methods>method"`
		} `xml:"packages>package>classes>class"`
	}
	if err := xml.NewDecoder(r).Decode(&report); err != nil {
		return err
	}
	p.Sources = report.Sources
	// Tools write 0 of 0 when branches were not measured, which must not pass a floor.
	if report.Branches > 0 {
		p.Totals[Branches] = Count{report.Covered, report.Branches}
	}
	for _, class := range report.Classes {
		for _, l := range class.Lines {
			p.line(class.File, l.Number, l.Hits > 0)
		}
		for _, method := range class.Methods {
			ran := false
			for _, l := range method.Lines {
				ran = ran || l.Hits > 0
			}
			p.count(Functions, ran)
		}
	}
	return nil
}

// readLCOV counts from the detail lines, so that a file with several records counts once.
func (p *Profile) readLCOV(r io.Reader) error {
	type item struct{ figure, file, name string }
	items := map[item]bool{}
	file := ""
	scanner := bufio.NewScanner(r)
	for n := 1; scanner.Scan(); n++ {
		tag, value, _ := strings.Cut(strings.TrimSpace(scanner.Text()), ":")
		first, rest, _ := strings.Cut(value, ",")
		mark := func(figure, name, hits string) {
			key := item{figure, file, name}
			items[key] = items[key] || hits != "0" && hits != "-" && hits != ""
		}
		switch tag {
		case "SF":
			file = value
		case "end_of_record":
			file = ""
		case "DA":
			hits, _, _ := strings.Cut(rest, ",")
			number, numberErr := strconv.Atoi(first)
			count, countErr := strconv.ParseFloat(hits, 64)
			if numberErr != nil || countErr != nil || file == "" {
				return fmt.Errorf("line %d is damaged", n)
			}
			p.line(file, number, count > 0)
		case "FN":
			if end, name, ok := strings.Cut(rest, ","); ok && strings.Trim(end, "0123456789") == "" {
				rest = name
			}
			mark(Functions, rest, "0")
		case "FNDA":
			mark(Functions, rest, first)
		case "BRDA":
			comma := strings.LastIndexByte(value, ',') + 1
			mark(Branches, value[:comma], value[comma:])
		}
	}
	for key, ran := range items {
		p.count(key.figure, ran)
	}
	if file != "" {
		return errors.Join(scanner.Err(), errors.New("it ends too early"))
	}
	return scanner.Err()
}
