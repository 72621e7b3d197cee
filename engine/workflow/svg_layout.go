package workflow

import (
	"slices"
	"strings"

	"git-tenon/engine/text"
)

// The steps stand in one column. An edge to the next step goes straight down; a
// return runs up a lane on the left, and any other edge down a lane on the right.
// Events are written between the column and the lanes, where nothing crosses them.
const (
	margin     = 16
	stepHeight = 52
	stepGap    = 44
	portGap    = 20
	laneGap    = 14
	longest    = 48
)

const (
	left = iota
	right
	down
)

type box struct {
	y, height int
	// ports counts the edges that leave on the left and on the right.
	ports [2]int
}

type wire struct {
	from, to, side, port int
	edge                 Transition
}

type layout struct {
	boxes []box
	wires []wire
	// lanes gives, for each side and target step, the lane's distance from the column.
	lanes [2]map[int]int
	// x and boxWidth are those of the column.
	x, boxWidth, width, height int
}

func (p *Plan) layOut() layout {
	l := layout{boxes: make([]box, len(p.Steps)), boxWidth: 160, height: margin}
	var events [3]int
	for i := range p.Steps {
		step, b := &p.Steps[i], &l.boxes[i]
		straight := false
		for _, edge := range step.Transitions {
			w := wire{from: i, to: p.Index(edge.To), side: right, edge: edge}
			switch {
			case w.to < 0:
				continue
			case w.to == i+1 && !straight:
				w.side, straight = down, true
			case w.to <= i:
				w.side = left
			}
			if w.side != down {
				b.ports[w.side]++
				w.port = b.ports[w.side]
			}
			events[w.side] = max(events[w.side], textWidth(edge.Event, 12)+20)
			l.wires = append(l.wires, w)
		}
		b.y, b.height = l.height, max(stepHeight, (max(b.ports[left], b.ports[right])+1)*portGap+12)
		l.height += b.height + stepGap
		l.boxWidth = max(l.boxWidth, textWidth(step.Label, 15)+32, textWidth(strings.Join(p.traits(step), " · "), 11)+24)
	}
	l.height += margin - stepGap
	l.x = margin + l.assignLanes(left, events[left])
	l.width = l.x + l.boxWidth + max(l.assignLanes(right, events[right]), events[down]-l.boxWidth/2) + margin
	return l
}

// assignLanes gives the edges into one step one lane, the nearest that is free
// along their way, and returns the room that the side needs.
func (l *layout) assignLanes(side, nearest int) int {
	type span struct{ first, last int }
	spans := map[int]span{}
	for _, w := range l.wires {
		if w.side == side {
			s, ok := spans[w.to]
			if !ok {
				s = span{w.to, w.to}
			}
			spans[w.to] = span{min(s.first, w.from), max(s.last, w.from)}
		}
	}
	l.lanes[side] = map[int]int{}
	var taken [][]span
	for to := range l.boxes {
		s, ok := spans[to]
		if !ok {
			continue
		}
		lane := slices.IndexFunc(taken, func(others []span) bool {
			return !slices.ContainsFunc(others, func(o span) bool { return o.first <= s.last && s.first <= o.last })
		})
		if lane < 0 {
			lane, taken = len(taken), append(taken, nil)
		}
		taken[lane] = append(taken[lane], s)
		l.lanes[side][to] = nearest + lane*laneGap
	}
	return nearest + max(len(taken)-1, 0)*laneGap
}

func shorten(s string) string { return text.Cut(text.Line(s), longest) }

// textWidth is a generous guess, since the font is the viewer's.
func textWidth(s string, size int) int {
	const firstWide = 0x1100
	tenths := 0
	for _, r := range shorten(s) {
		if tenths += 6; r >= firstWide {
			tenths += 4
		}
	}
	return tenths * size / 10
}
