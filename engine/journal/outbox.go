package journal

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
)

// Queued is an entry that Jira has not been told of.
type Queued struct {
	*Entry
	Kind Kind
	// Issue is where it goes, or "" while that is unknown.
	Issue string
}

func (j *Journal) sent() (map[string]bool, error) {
	syncs, err := j.Entries(JiraSync)
	sent := map[string]bool{}
	for _, sync := range syncs {
		for _, id := range sync.Covers {
			sent[id] = true
		}
	}
	return sent, err
}

// Queue lists what waits for Jira, oldest first.
func (j *Journal) Queue() ([]Queued, error) {
	sent, err := j.sent()
	if err != nil {
		return nil, err
	}
	var queue []Queued
	for _, kind := range []Kind{Decision, Blocker, Learning, Comment, StoryNote} {
		entries, err := j.logs[kind].latest(everything, sent)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if kind == StoryNote && (entry.Imported || entry.Status == "" || !jira.IsKey(entry.Story)) {
				continue
			}
			issues := slices.DeleteFunc([]string{entry.Story, j.c.Journal.Issue, j.c.Name}, func(key string) bool { return !jira.IsKey(key) })
			queue = append(queue, Queued{Entry: entry, Kind: kind, Issue: cmp.Or(issues...)})
		}
	}
	return queue, nil
}

// Failure is why an issue's items stay queued.
type Failure struct {
	Issue string
	Err   error
}

// Deliver sends the items that have an issue, and returns those that arrived.
// Sending one again is harmless, but two processes must not do so at once.
func (j *Journal) Deliver(ctx context.Context, client *jira.Client, queue []Queued) (arrived []Queued, failures []Failure) {
	type batch struct {
		issue string
		moves bool
	}
	var order []batch
	batches := map[batch][]Queued{}
	for _, item := range queue {
		key := batch{item.Issue, item.Kind == StoryNote}
		if batches[key] == nil && item.Issue != "" {
			order = append(order, key)
		}
		batches[key] = append(batches[key], item)
	}
	for _, key := range order {
		send := j.comment
		if key.moves {
			send = move
		}
		done, err := send(ctx, client, batches[key])
		if arrived = append(arrived, batches[key][:done]...); err == nil {
			continue
		}
		failures = append(failures, Failure{key.issue, err})
		// The other issues would only wait for the same answer.
		if ctx.Err() != nil || fault.Is(err, jira.CodeUnauthorized) || fault.Is(err, jira.CodeUnreachable) || fault.Is(err, jira.CodeThrottled) {
			break
		}
	}
	return arrived, failures
}

func (j *Journal) comment(ctx context.Context, client *jira.Client, queue []Queued) (int, error) {
	blockers, err := j.Entries(Blocker)
	if err != nil {
		return 0, err
	}
	slices.SortStableFunc(queue, func(a, b Queued) int { return a.Time.Compare(b.Time) })
	items := make([]jira.Item, len(queue))
	for i, q := range queue {
		what, words := strings.ToUpper(string(q.Kind[:1]))+string(q.Kind[1:]), q.Text
		if q.Resolves != "" {
			what = "Blocker resolved"
			if at := slices.IndexFunc(blockers, func(b *Entry) bool { return b.ID == q.Resolves }); at >= 0 {
				words = strings.TrimSpace(blockers[at].Text + "\n" + q.Text)
			}
		}
		if q.Rationale != "" {
			words += "\nRationale: " + q.Rationale
		}
		if q.Impact != "" {
			words += "\nImpact: " + q.Impact
		}
		items[i] = jira.Item{ID: j.c.ID + "/" + q.ID, Text: what + " in " + j.c.Name + ", by " + q.By() + ", " + when(q.Time) + ":\n" + words}
	}
	return client.Post(ctx, queue[0].Issue, items...)
}

// move goes straight to a story's latest status, so that a retry never takes it
// back, and through the earlier ones only where Jira has no such transition.
func move(ctx context.Context, client *jira.Client, queue []Queued) (int, error) {
	for done := 0; done < len(queue); {
		reach := len(queue)
		err := client.Transition(ctx, queue[0].Issue, queue[reach-1].Status)
		for first := err; fault.Is(err, jira.CodeNoTransition); {
			if reach--; reach == done {
				return done, first
			}
			err = client.Transition(ctx, queue[0].Issue, queue[reach-1].Status)
		}
		if err != nil {
			return done, err
		}
		done = reach
	}
	return len(queue), nil
}

// Receipt is the entry that takes delivered items off the queue.
func Receipt(trigger string, arrived []Queued) Entry {
	receipt := Entry{Type: trigger}
	for _, item := range arrived {
		sort := string(item.Kind) + "s"
		if item.Kind == StoryNote {
			sort = "story_status"
		}
		if receipt.Covers = append(receipt.Covers, item.ID); !slices.Contains(receipt.Items, sort) {
			receipt.Items = append(receipt.Items, sort)
		}
	}
	return receipt
}
