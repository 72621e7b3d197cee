package command

import (
	"os"
	"strings"
)

// running lists the keys of what has, directly or not, started this process.
const running = "TENON_RUNNING"

// Within reports whether this process was started by what key stands for, which
// would never end if it were started again.
func Within(key string) bool { return strings.Contains(os.Getenv(running), key) }

// Enter returns the NAME=value pair that makes [Within] true in a command.
func Enter(key string) string { return running + "=" + strings.TrimSpace(os.Getenv(running)+" "+key) }
