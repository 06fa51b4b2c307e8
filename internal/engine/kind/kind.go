// Package kind is what an object package says about itself. The lifecycle, the lookups and the holdfast
// command do the rest, the same way for every kind.
package kind

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/view"
)

// Kind describes the resource for objects of type T. Only Doc, Fields and Duplicate are needed.
type Kind[T cloud.Object] struct {
	Doc    string
	Fields field.Table[T]
	// Label is the attribute that carries the name prefix. Kinds that have one carry tags too.
	Label      Label
	References []Reference
	Relations  Relations[T]
	// KnownAliases are the other spellings of referenced UUIDs that the object itself shows.
	KnownAliases func(T) map[string]string
	Imports      []ImportFormat[T]

	// Upgrades turn the state of each earlier schema version into that of the next. Their count is the version.
	Upgrades []Upgrade
	// Lookup gives the kind data sources and a pinned lookup.
	Lookup bool
	// Criteria are the filters that are not attributes.
	Criteria []Criterion[T]
	// Expand fills in what only lookups show, with further requests.
	Expand func(ctx context.Context, region *view.Region, object *T) error

	// Validate checks arguments against each other. It is called only with all of Validates known.
	Validate  func(config T) error
	Validates []string

	// Duplicate reports whether other looks like the object that spec would create.
	Duplicate func(spec, other T) bool
	// NaturalKey reports whether the cloud can hold only one duplicate of spec, which makes that a natural key.
	NaturalKey func(spec T) bool
	// Holder is what has the key now, for a kind whose replacement can take the key over in one write.
	Holder func(T) string
	// WarnsOfDuplicates looks for duplicates at plan time.
	WarnsOfDuplicates bool
	// KeepsToken is set if the description cannot change, so the create token stays in it for good.
	KeepsToken bool

	// CompleteSpec fills in what a create needs and the configuration may leave out.
	CompleteSpec func(ctx context.Context, region *view.Region, spec *T) error
	// AdjustUpdate adjusts a change to the object as it is now. prior is the object as the plan saw it.
	AdjustUpdate func(prior, current T, change *T)
	// MergeStored works out what depends on the stored object as well as the cloud's.
	MergeStored func(stored T, fresh *T)
	// CheckPlan looks at a planned change to an existing object.
	CheckPlan func(ctx context.Context, region *view.Region, prior, planned T) PlanWarning

	// LeftToDo says what turning a [field.CreateOnly] argument on would still do to the object, or "".
	LeftToDo func(region *view.Region, object T) string
	// CheckReplace refuses a replacement that would fail half way. replaced is the key of the object that goes.
	CheckReplace func(ctx context.Context, region *view.Region, replaced string, planned T) error
	// Blockers keep the object from being deleted. UpdateBlockers are by default the same.
	Blockers, UpdateBlockers Blockers[T]
	// Cascades are the objects that the cloud would delete along with this one, and that are not its own.
	Cascades func(ctx context.Context, region *view.Region, object T) ([]Dependent, error)
	// Unblock removes the blockers that the user has allowed a delete to remove.
	Unblock func(ctx context.Context, region *view.Region, object T) error
	// CloudOwned reports an object that the cloud or another service manages, and that nobody should adopt.
	CloudOwned func(T) bool
}

// PlanWarning is a remark on a plan. The zero value is none.
type PlanWarning struct {
	Summary, Detail string
	// Drift marks a change by hand, which is an error under on_drift = "fail".
	Drift bool
	// Replace has the object created anew.
	Replace bool
}

// Dependent is an object that cannot outlive another.
type Dependent struct {
	cloud.Ref
	// Description names it in a message.
	Description string
}

// Always is the NaturalKey of a kind whose duplicates are all exclusive.
func Always[T cloud.Object](T) bool { return true }

// SameName is the Duplicate of a kind that is known by its name alone.
func SameName[T cloud.Object](spec, other T) bool {
	return spec.Base().Name.Value != "" && spec.Base().Name == other.Base().Name
}

// The attributes that every kind has.
const (
	ID        = "id"
	Region    = "region"
	ProjectID = "project_id"
)

// RegionCodec compares regions without case.
var RegionCodec = field.Text(field.Region).EqualFunc(cloud.SameRegion)

// Define adds what all kinds have to a kind's own description.
func Define[T cloud.Object](k Kind[T]) *Kind[T] {
	k.Fields = slices.Concat(field.Table[T]{
		field.Plain(Region, RegionCodec, func(o *T) *string { return &cloud.MetaOf(o).Region }, field.Immutable,
			"The region. By default the provider's, at the time of creation."),
		field.Plain(ProjectID, field.Text(field.Project), func(o *T) *string { return &cloud.MetaOf(o).ProjectID },
			field.Computed|field.Immutable|field.Filterable, "The project that owns the object."),
	}, labelFields[T](k.Label), k.Fields)
	if k.UpdateBlockers == nil {
		k.UpdateBlockers = k.Blockers
	}
	if !k.Has(ID) {
		k.Fields = append(k.Fields, IDField[T]("The UUID in Neutron."))
	}
	if k.Label == Named {
		k.Imports = append(k.Imports, byName[T]())
	}
	if !slices.ContainsFunc(k.Imports, ImportFormat[T].isBareUUID) && k.Lookup {
		k.Imports = slices.Insert(k.Imports, 0, ByUUID[T]())
	}
	return &k
}

// IDField declares `id`, for a kind that has something to say about it.
func IDField[T cloud.Object](doc string) field.Field[T] {
	return field.Plain(ID, field.Text(field.UUID), func(o *T) *string { return &cloud.MetaOf(o).ID }, field.Computed|field.Immutable|field.Filterable, doc)
}

// Has reports whether the kind has the attribute.
func (k *Kind[T]) Has(name string) bool {
	return slices.ContainsFunc(k.Fields, func(f field.Field[T]) bool { return f.Name == name })
}

// TypeName is the resource's name in a configuration.
func (k *Kind[T]) TypeName() string { return TypeName(cloud.KindOf[T]()) }

// TypeName is the name of a kind's resource.
func TypeName(kind cloud.Kind) string { return "holdfast_" + string(kind) }

// PinName is the name of a kind's pinned lookup.
func PinName(kind cloud.Kind) string { return "holdfast_existing_" + string(kind) }

// Managed are the resource's fields.
func (k *Kind[T]) Managed() field.Table[T] { return k.Fields.Without(field.LookupOnly) }

// HasNaturalKey reports whether spec has a natural key.
func (k *Kind[T]) HasNaturalKey(spec T) bool { return k.NaturalKey != nil && k.NaturalKey(spec) }

// DuplicateQuery narrows the search for duplicates of spec.
func (k *Kind[T]) DuplicateQuery(spec T) cloud.Query {
	if parent := spec.Parent().ID; parent != "" || k.HasNaturalKey(spec) {
		return cloud.Query{Parent: parent}
	}
	return cloud.Query{Name: spec.Base().Name}
}
