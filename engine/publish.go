package engine

// publishWithPush publishes the pushed Changes, or says that they are unpublished.
func (e *Engine) publishWithPush(Push, []*subject) ([]string, error) { return nil, nil }
