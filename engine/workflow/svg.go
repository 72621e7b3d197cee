package workflow

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// SVGOptions mark a Change's progress on its Plan.
type SVGOptions struct {
	// Current is the id of the step that the Change is in.
	Current string
	// Path has the ids of the steps that it has visited, in order.
	Path []string
}

const (
	ink    = "#1f2328"
	muted  = "#59636e"
	green  = "#1a7f37"
	accent = "#0969da"
)

// SVG draws the Plan. It has no style, script or id, so it can be put into a page
// under a strict content security policy, and restyled there by its classes:
// background; step, with visited or current; edge, with taken.
func (p *Plan) SVG(opts SVGOptions) string {
	l := p.layOut()
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" class="workflow-graph" role="img" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="system-ui, sans-serif">
<title>%[3]s</title>
<rect class="background" width="%[1]d" height="%[2]d" rx="8" fill="#ffffff"/>
`, l.width, l.height, svgText(ref(p.Workflow, p.Track)))
	taken := map[[2]string]bool{}
	for i := 1; i < len(opts.Path); i++ {
		taken[[2]string{opts.Path[i-1], opts.Path[i]}] = true
	}
	// Taken edges come last, to lie on top where they share a lane.
	for _, layer := range []bool{false, true} {
		for _, w := range l.wires {
			if from := &p.Steps[w.from]; taken[[2]string{from.ID, w.edge.To}] == layer {
				l.drawWire(&out, w, p.IsForward(from, w.edge), layer)
			}
		}
	}
	for i, b := range l.boxes {
		step := &p.Steps[i]
		class, fill, stroke := "step", "#f6f8fa", muted
		if step.ID == opts.Current {
			class, fill, stroke = "step current", "#ddf4ff", accent
		} else if slices.Contains(opts.Path, step.ID) {
			class, fill, stroke = "step visited", "#dafbe1", green
		}
		fmt.Fprintf(&out, `<g class="%s" text-anchor="middle"><rect x="%d" y="%d" width="%d" height="%d" rx="8" fill="%s" stroke="%s" stroke-width="1.5"/>`,
			class, l.x, b.y, l.boxWidth, b.height, fill, stroke)
		x, y := l.x+l.boxWidth/2, b.y+b.height/2+5
		if traits := p.traits(step); len(traits) > 0 {
			y -= 8
			fmt.Fprintf(&out, `<text class="traits" x="%d" y="%d" font-size="11" fill="%s">%s</text>`, x, y+17, muted, svgText(strings.Join(traits, " · ")))
		}
		fmt.Fprintf(&out, `<text class="label" x="%d" y="%d" font-size="14" font-weight="600" fill="%s">%s</text></g>`+"\n", x, y, ink, svgText(step.Label))
	}
	return out.String() + "</svg>\n"
}

func (l *layout) drawWire(out *strings.Builder, w wire, forward, taken bool) {
	class, colour, dashes := "edge", muted, "5 4"
	if taken {
		class, colour = "edge taken", green
	}
	if forward {
		dashes = "none"
	}
	from, to := l.boxes[w.from], l.boxes[w.to]
	var line, head, label string
	if w.side == down {
		x := l.x + l.boxWidth/2
		line = fmt.Sprintf("M%d %dV%d", x, from.y+from.height, to.y-8)
		head = fmt.Sprintf("%d,%d %d,%d %d,%d", x, to.y, x-4, to.y-8, x+4, to.y-8)
		label = fmt.Sprintf(`x="%d" y="%d"`, x+8, to.y-stepGap/2+2)
	} else {
		x, outward, anchor := l.x, -1, "end"
		if w.side == right {
			x, outward, anchor = l.x+l.boxWidth, 1, "start"
		}
		start, end, neck := from.y+w.port*portGap+16, to.y+13, x+8*outward
		line = fmt.Sprintf("M%d %dH%dV%dH%d", x, start, x+outward*l.lanes[w.side][w.to], end, neck)
		head = fmt.Sprintf("%d,%d %d,%d %d,%d", x, end, neck, end-4, neck, end+4)
		label = fmt.Sprintf(`x="%d" y="%d" text-anchor="%s"`, neck, start-5, anchor)
	}
	fmt.Fprintf(out, `<g class="%s" fill="%[2]s"><path d="%[3]s" fill="none" stroke="%[2]s" stroke-width="1.5" stroke-dasharray="%[4]s"/><polygon points="%s"/><text %s font-size="12">%s</text></g>`+"\n",
		class, colour, line, dashes, head, label, svgText(w.edge.Event))
}

func svgText(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(shorten(s))) // a Builder takes every write
	return out.String()
}
