package risk

import "bytes"

// CountLines counts the lines that only after has, and those that only before has.
// It takes linear time, by not seeing a line that merely moved. Binary data has none.
func CountLines(before, after []byte) (added, deleted int) {
	if bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0 {
		return 0, 0
	}
	unmatched := map[string]int{}
	for line := range bytes.Lines(before) {
		unmatched[string(line)]++
		deleted++
	}
	for line := range bytes.Lines(after) {
		if unmatched[string(line)] == 0 {
			added++
			continue
		}
		unmatched[string(line)]--
		deleted--
	}
	return added, deleted
}
