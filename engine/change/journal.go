package change

// Journal is the Change's Journal.
type Journal struct{}

func journalPayloads() []Payload { return nil }
