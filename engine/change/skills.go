package change

// Skills is what skills and agents did in a visit.
type Skills struct{}

func skillPayloads() []Payload { return nil }
