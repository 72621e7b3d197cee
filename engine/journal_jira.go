package engine

import (
	"os"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
	"git-tenon/engine/journal"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

func openJira() (*jira.Client, error) {
	return jira.Open(disk.ConfigDir(), os.Getenv)
}

// JiraSynced reports what went to Jira.
type JiraSynced struct {
	Change string `json:"change"`
	Sent   int    `json:"sent"`
	// Queued counts the items that still wait, and Failures say why.
	Queued   int            `json:"queued"`
	Failures []*fault.Error `json:"failures"`
}

// Exit is that of a failure if there was one.
func (s *JiraSynced) Exit() fault.Exit {
	if len(s.Failures) > 0 {
		return fault.Failed
	}
	return 0
}

// SyncJira sends the queued items. issue, if given, takes from now on those that
// are about no story.
func (e *Engine) SyncJira(name, issue string) (*JiraSynced, error) {
	if issue != "" && !jira.IsKey(issue) {
		return nil, fault.New(jira.CodeBadKey, "%q is not an issue key", text.Cut(issue, 40)).WithHint("write it like SHOP-12")
	}
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	c, err = e.update(c, func(tx *store.Tx, c *store.Change) error {
		if issue == "" || issue == c.Journal.Issue {
			return nil
		}
		return tx.Append(c, &change.JournalSetup{Issue: issue})
	})
	if err != nil {
		return nil, err
	}
	client, err := openJira()
	if err != nil {
		return nil, err
	}
	synced, homeless, err := e.syncJira(c, client, "manual")
	if homeless > 0 {
		synced.Failures = append(synced.Failures, fault.New("jira-no-issue", "no Jira issue is known for %s", text.Count(homeless, "item")).
			WithHint("git tenon journal sync %s --issue <key>", text.Shell(c.Name)))
	}
	return synced, err
}

// syncJiraIfWanted sends where the user has turned that on. No repository can:
// git's configuration is not cloned.
func (e *Engine) syncJiraIfWanted(c *store.Change, trigger string) []string {
	var told notices
	config, err := e.repo.Config()
	if told.add(nil, err); !config.Bool("tenon.jirasync") {
		return told
	}
	client, err := openJira()
	if told.add(nil, err); err != nil {
		return told
	}
	synced, _, err := e.syncJira(c, client, trigger)
	if told.add(nil, err); synced.Sent > 0 {
		told = append(told, "sent "+text.Count(synced.Sent, "item")+" to Jira")
	}
	if len(synced.Failures) > 0 {
		told = append(told, synced.Failures[0].Message+"; what was not sent stays queued for git tenon journal sync "+text.Shell(c.Name))
	}
	return told
}

// syncJira also counts the items that have no issue to go to.
func (e *Engine) syncJira(c *store.Change, client *jira.Client, trigger string) (synced *JiraSynced, homeless int, err error) {
	synced = &JiraSynced{Change: c.Name, Failures: []*fault.Error{}}
	// A lock of its own, so that a slow site holds up nothing else.
	unlock, err := e.repo.LockNamed("jira")
	if err != nil {
		return synced, 0, err
	}
	defer unlock()
	if c, err = e.store.Reload(c); err != nil {
		return synced, 0, err
	}
	j := journal.Of(e.repo, c)
	queue, err := j.Queue()
	if err != nil {
		return synced, 0, err
	}
	ctx, stop := e.interruptible()
	arrived, failures := j.Deliver(ctx, client, queue)
	stop()
	for _, failure := range failures {
		cause := Explain(failure.Err)
		synced.Failures = append(synced.Failures, fault.New(cause.Code, "%s: %s", failure.Issue, cause.Message).WithHint("%s", cause.Hint))
	}
	if synced.Sent, synced.Queued = len(arrived), len(queue)-len(arrived); len(arrived) > 0 {
		_, _, err = e.writeJournal(c, func(d *journal.Draft, _ *store.Change) (*journal.Entry, string, error) {
			return d.Add(journal.JiraSync, journal.Receipt(trigger, arrived)), "Send " + text.Count(len(arrived), "item") + " to Jira", nil
		})
	}
	return synced, len(slices.DeleteFunc(queue, func(item journal.Queued) bool { return item.Issue != "" })), err
}
