package change

// Tests is the recorded test results.
type Tests struct{}

func testPayloads() []Payload { return nil }
