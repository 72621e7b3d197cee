package text

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that word is probably a slip for, or "".
func Nearest(word string, choices []string) string {
	const longestWord = 200
	if len(word) > longestWord {
		return ""
	}
	nearest, best := "", min(2+len(word)/8, len(word)-1)+1
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice)); d < best {
			nearest, best = choice, d
		}
	}
	return nearest
}

// Choices answers a mistyped word: the near miss, if there is one, and the real names.
func Choices(word string, choices []string) string {
	all := "choose from: " + List(choices, 60)
	if nearest := Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q? %s", nearest, all)
	}
	return all
}
