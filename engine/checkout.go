package engine

import "git-tenon/gitstate"

// wholeContent is [subject.files] for a caller with no interest in what changed, which
// at a commit saves a diff.
func (s *subject) wholeContent() (*gitstate.Content, error) {
	if s.runs.content == nil && s.source.Staged {
		s.runs.content = s.e.repo.WrittenContent()
	}
	if s.runs.content != nil {
		return s.runs.content, nil
	}
	return s.files()
}

// contentID is the id of the tree that holds the whole judged content.
func (s *subject) contentID() (gitstate.ID, error) {
	content, err := s.wholeContent()
	if err != nil {
		return "", err
	}
	return content.ID()
}

// openCheckout puts the judged content where commands can run on it: the working tree
// if that matches, or else a scratch checkout. The caller releases it, and believes a
// pass only if it was not disturbed meanwhile.
func (s *subject) openCheckout() (*gitstate.Checkout, error) {
	content, err := s.wholeContent()
	if err != nil {
		return nil, err
	}
	return content.Checkout(s.head())
}

// scratchCheckout is openCheckout for when the working tree must not serve.
func (s *subject) scratchCheckout() (*gitstate.Checkout, error) {
	content, err := s.wholeContent()
	if err != nil {
		return nil, err
	}
	return content.ScratchCheckout(s.head())
}

// head is the commit beneath the judged content, if this clone has it.
func (s *subject) head() gitstate.ID {
	if s.gone {
		return ""
	}
	return s.source.Tip
}
