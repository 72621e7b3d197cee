package journal

import "bytes"

// OpenBlockers lists the blockers that nobody has resolved, oldest first.
func (j *Journal) OpenBlockers() ([]*Entry, error) {
	_, closed, err := j.sortBlockers()
	if err != nil {
		return nil, err
	}
	return j.logs[Blocker].latest(everything, closed)
}

// sortBlockers has the ids of the open blockers, and those of the resolved ones
// and of the entries that resolve them. It parses no entry.
func (j *Journal) sortBlockers() (open, closed map[string]bool, err error) {
	chunks, err := j.logs[Blocker].data()
	open, closed = map[string]bool{}, map[string]bool{}
	for _, chunk := range chunks {
		for line := range bytes.Lines(chunk) {
			id := string(idAfter(line, idKey))
			if resolved := idAfter(line, resolvesKey); len(resolved) > 0 {
				closed[id], closed[string(resolved)] = true, true
			}
			open[id] = true
		}
	}
	for id := range closed {
		delete(open, id)
	}
	return open, closed, err
}

func (p *page) blockers() {
	open, closed, err := p.sortBlockers()
	if on(open, err)(p); len(open) == 0 {
		p.line("None open.")
	} else if len(open) > p.limit {
		p.line("- %d earlier ones: `git tenon journal show`", len(open)-p.limit)
	}
	for _, b := range on(p.logs[Blocker].latest(min(p.limit, len(open)), closed))(p) {
		p.line("- [ ] `%s` %s — _%s, %s_", inline(b.ShortID()), item(b.Text), inline(b.By()), when(b.Time))
	}
	past, ends := on(p.logs[Blocker].latest(min(p.limit, len(closed)), open))(p), map[string]*Entry{}
	for _, end := range past {
		ends[end.Resolves] = end
	}
	for _, b := range past {
		if end, ok := ends[b.ID]; ok {
			p.line("- [x] %s — _resolved by %s, %s_", item(b.Text), inline(end.By()), when(end.Time))
			if end.Text != "" {
				p.line("  %s", item(end.Text))
			}
		}
	}
}
