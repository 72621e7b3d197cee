// Package fault owns the one error type that reaches a user: a stable code, what
// happened, what to do about it, and the exit status. It imports nothing of ours.
package fault

import (
	"errors"
	"fmt"
)

// Exit is a process exit status.
type Exit int

// The exit statuses of the public contract.
const (
	Failed  Exit = 1 // usage, an invalid file, an unknown name, or a failure
	Blocked Exit = 2 // a guard, gate, test or rule stands in the way
	Refused Exit = 3 // refused or undecided
)

// Error is a failure that a user can act on.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Hint is the way on; where one exists, a command that can be pasted.
	Hint string `json:"hint"`
	Exit Exit   `json:"-"`

	cause error
}

// New returns an error that exits with [Failed]. The format may wrap with %w.
func New(code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), Exit: Failed, cause: errors.Unwrap(err)}
}

// WithHint sets the way on.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithExit sets the exit status.
func (e *Error) WithExit(exit Exit) *Error {
	e.Exit = exit
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// Is reports whether err is, or wraps, an [Error] with the given code.
func Is(err error, code string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
