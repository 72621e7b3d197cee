package change

// Queue is the Change's place in the unattended queue.
type Queue struct{}

func queuePayloads() []Payload { return nil }
