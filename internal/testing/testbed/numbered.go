package testbed

import (
	"fmt"
	"strings"
)

// Resource is one of many blocks that a single run tries at once. "; " in its body ends a line.
func Resource(kind string, number int, body string) string {
	return fmt.Sprintf("resource \"holdfast_%s\" \"r%d\" {\n%s\n}\n", kind, number, strings.ReplaceAll(body, "; ", "\n"))
}

// ErrorOf is the first error about a [Resource], or empty.
func (r *Result) ErrorOf(kind string, number int) string {
	_, rest, _ := strings.Cut(r.Errors, fmt.Sprintf("[holdfast_%s.r%d]", kind, number))
	message, _, _ := strings.Cut(rest, "[holdfast_")
	return message
}
