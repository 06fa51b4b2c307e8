package inventory

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// Criteria say which objects a command is about: those with all the tags, and any of the prefixes or globs.
type Criteria struct {
	Tags, Prefixes, Globs []string
	// Attached adds what hangs on those.
	Attached bool
}

// Narrow reports whether the criteria leave anything out.
func (c Criteria) Narrow() bool { return len(c.Tags)+len(c.Prefixes)+len(c.Globs) > 0 }

var shellGlob = strings.NewReplacer("/", "\x00", "[!", "[^", "[-", `[\-`, "-]", `\-]`)

// MatchGlob is [path.Match] with a shell's character classes, for text in which a slash is a letter like any other.
func MatchGlob(glob, text string) (bool, error) {
	return path.Match(shellGlob.Replace(glob), strings.ReplaceAll(text, "/", "\x00"))
}

// Leftover is the mark of what a cleanup with these criteria found through an object that it then deleted.
func (c Criteria) Leftover() string {
	sorted := func(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", sorted(c.Tags), sorted(c.Prefixes), sorted(c.Globs)))
	return fmt.Sprintf("holdfast-cleanup-%x", digest[:6])
}

// Why says how the object's own marks meet the criteria, or is "" if they do not.
func (c Criteria) Why(object cloud.Object) string {
	entry := EntryOf(object)
	switch {
	case !entry.Nature().Role.HasMarks():
		return ""
	case c.Attached && slices.Contains(entry.Marks(object), c.Leftover()):
		return "an interrupted cleanup left it"
	case slices.ContainsFunc(c.Tags, func(tag string) bool { return !slices.Contains(object.Base().Tags.Value, tag) }):
		return ""
	case len(c.Prefixes)+len(c.Globs) == 0:
		return "it is tagged " + strings.Join(c.Tags, " and ")
	}
	label, text := "name", object.Base().Name
	if !text.Set {
		label, text = "description", object.Base().Description
	}
	for _, prefix := range c.Prefixes {
		if strings.HasPrefix(text.Value, prefix) {
			return "its " + label + " starts with " + prefix
		}
	}
	for _, glob := range c.Globs {
		if matches, _ := MatchGlob(glob, text.Value); matches { // the flag was checked
			return "its " + label + " matches " + glob
		}
		if matches, _ := MatchGlob(glob, object.Base().Description.Value); matches {
			return "its description matches " + glob
		}
	}
	return ""
}

// Check refuses a search by tags where none are shown, which would find nothing.
func (c Criteria) Check(s *Snapshot) error {
	shown := slices.ContainsFunc(s.Visible, func(object cloud.Object) bool { return !IsWorkload(object) && object.Base().Tags.Set })
	if len(c.Tags) == 0 || shown || len(s.Visible) == 0 {
		return nil
	}
	traits := s.Region.Session.Backend.Traits()
	return cloud.Fail(cloud.Unsupported, traits.Name+" shows no tags in "+s.Region.Name, "--tag cannot be used. %s", traits.Workaround)
}
