package change

// PassedGuard is the author's claim that a guard's command or Chain passed.
type PassedGuard struct {
	Type string `json:"type"`
	// What is the guard's run or ref, and Content the tree that it ran on.
	What    string `json:"what"`
	Content string `json:"content"`
}

func runPayloads() []Payload { return nil }
