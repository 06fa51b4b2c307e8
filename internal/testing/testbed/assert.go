package testbed

import (
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// T is what the assertions need of a test or a property.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must ends the test on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Equal ends the test unless the values are equal. Nil and empty collections are.
func Equal[V any](t T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// Contains ends the test unless the text holds each part, however its lines are wrapped.
func Contains(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(squeeze(text), squeeze(part)) {
			t.Fatalf("missing %q in:\n%.2500s", part, text)
		}
	}
}

// Lacks ends the test if the text holds any of the parts.
func Lacks(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(squeeze(text), squeeze(part)) {
			t.Fatalf("unexpected %q in:\n%s", part, text)
		}
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
