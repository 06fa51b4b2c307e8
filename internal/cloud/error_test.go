package cloud

import (
	"strings"
	"testing"
)

func TestAnErrorGetsOneNextStep(t *testing.T) {
	for _, class := range []Class{NoAnswer, NotFound, Detached, Exists, InUse, NotReady} {
		bare := Fail(class, "cause", "Facts.")
		if advice, found := strings.CutPrefix(bare.WithNextStep().Detail, "Facts.\n\n"); !found || advice == "" {
			t.Errorf("class %d has no general advice: %q", class, bare.WithNextStep().Detail)
		}
		if got := bare.Adding("Do this.").About("name").WithNextStep().Detail; got != "Facts.\n\nDo this." {
			t.Errorf("class %d with advice of its own says %q", class, got)
		}
	}
}
