package kind

import "terraform-provider-holdfast/internal/cloud"

// Role says how a kind's objects stand to their parents.
type Role int

const (
	// Standalone objects are known by their own names and tags. They keep a parent from being deleted.
	Standalone Role = iota
	// Contained objects are known by their own names and tags, but the cloud deletes them with their parent.
	Contained
	// Part objects belong to their parent, and the cloud deletes them with it.
	Part
	// Attachment objects join their parent to something else, and have to be deleted before either.
	Attachment
	// Restatement objects say again what an argument of another resource says.
	Restatement
)

// HasMarks reports whether the objects are selected by their own names, descriptions and tags.
func (r Role) HasMarks() bool { return r == Standalone || r == Contained }

// Nature is what the holdfast command has to know of a kind as a whole.
type Nature struct {
	Role Role
	// Hosts is set if what points to such an object is on it, as a port is on a network.
	Hosts bool
	// Accessory is set if such an object exists for the sake of those that use it, as a security group does.
	Accessory bool
	// Shape is the pair of brackets around its node in a Mermaid diagram. By default it is a box.
	Shape [2]string
}

// Surroundings are a region's other objects.
type Surroundings interface {
	Find(ref cloud.Ref) (cloud.Object, bool)
	// Below are the objects that have the given one as their parent.
	Below(parent cloud.Ref) []cloud.Object
	All(of cloud.Kind) []cloud.Object
}

// Relations are what an object's parent and its fields' targets do not tell. The order of a cleanup, the
// diagram, and what is adopted or selected follow from all three.
type Relations[T cloud.Object] struct {
	Nature
	// Children are the objects that it names itself, and that the cloud deletes with it.
	Children func(T) []cloud.Ref
	// Needs are the objects that it relies on without naming them.
	Needs func(T, Surroundings) []cloud.Ref
	// HeldBy is the object that it is plugged into, if any. Its parent there means that it is the parent's own plumbing.
	HeldBy func(T, Surroundings) cloud.Ref
	// Reproduce sets the arguments that act at creation only, so that a new object would get the same parts.
	Reproduce func(*T)
	// Metadata is where a kind without tags can be marked.
	Metadata func(*T) *map[string]string
}
