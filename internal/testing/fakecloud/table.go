package fakecloud

import (
	"maps"
	"path"
	"strings"
	"time"

	"github.com/google/uuid"
)

func each[A, B any](list []A, convert func(A) B) []B {
	converted := []B{}
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return converted
}

// record is what every row has.
type record struct {
	ID          string   `json:"id"`
	ProjectID   string   `json:"project_id"`
	TenantID    string   `json:"tenant_id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	CreatedAt   string   `json:"created_at"`
	Revision    int      `json:"revision_number"`
}

func (r *record) base() *record { return r }

func newRecord(project string) record {
	return record{ID: uuid.NewString(), ProjectID: project, TenantID: project, Tags: []string{}, CreatedAt: time.Now().UTC().Format(time.RFC3339)}
}

// table is the behaviour of one Neutron collection.
type table[V any] struct {
	// path lies under /v2.0/, and missing is the type of the error that denies a row.
	path, singular, missing string
	// extension is the one that brings the collection, if any.
	extension string
	// counted is set if the collection has a quota.
	counted bool
	// firstRevision is a new row's revision number.
	firstRevision int
	// within is the collection whose row the {parent} in the path names, and parentAttribute holds that ID.
	within          collection
	parentAttribute string
	// sharedAs is the object_type by which an RBAC policy shares a row, if one can.
	sharedAs string
	// adminsWrite and adminsRead keep members from doing that.
	adminsWrite, adminsRead bool
	// policyHides is set if Neutron finds anyone's row, and only then has its policy hide it.
	policyHides bool
	// mutable and fixed are the attributes that a PUT and only a POST may carry; adminOnly are among them.
	mutable, fixed, adminOnly string
	// absent are the attributes of every row that this collection lacks.
	absent string
	// putOmitsNulls is set if the answer to a PUT leaves out the attributes that are null.
	putOmitsNulls bool
	// adminsSee are the attributes that members are not shown.
	adminsSee string
	defaults  V
	// save checks and completes a row. old is nil for a new one.
	save   func(r *region, who caller, old, row *V, given attributes) *refusal
	remove func(r *region, who caller, row *V) *refusal
	// lent reports whether another project can see the row.
	lent func(r *region, who caller, row *V) bool
	// dress adds derived attributes to a row's JSON, and takes hidden ones out.
	dress func(r *region, who caller, row *V, shown attributes)
	// act answers a PUT to one of a row's actions.
	act func(c call, t *table[V], row *V) (attributes, *refusal)
	// parent is the object whose deletion takes the row along, and whose revision number rises when the row changes.
	parent func(row *V) string
	// goesWith is another object whose deletion takes the row along.
	goesWith func(row *V) string
	// keeps picks the table's own among rows that it shares with other tables.
	keeps func(row *V) bool
	// holds says why the row keeps the object with that ID from being deleted, if it does.
	holds func(row *V, id string) *refusal
}

func (t *table[V]) plural() string { return strings.ReplaceAll(path.Base(t.path), "-", "_") }

func (t *table[V]) record(r *region, id string) *record {
	if row := rowsOf[V](r)[id]; row != nil {
		return baseOf(row)
	}
	return nil
}

func baseOf[V any](row *V) *record { return any(row).(interface{ base() *record }).base() }

func (t *table[V]) visible(r *region, who caller, row *V) bool {
	if t.keeps != nil && !t.keeps(row) || t.adminsRead && !who.admin {
		return false
	}
	return who.admin || baseOf(row).ProjectID == who.project || t.lent != nil && t.lent(r, who, row) ||
		t.sharedAs != "" && r.granted(who, baseOf(row).ID, "access_as_shared")
}

func (t *table[V]) all(r *region, who caller) []*V {
	return rowsOf[V](r).where(func(row *V) bool { return t.visible(r, who, row) })
}

// find ignores the ID's case, as Neutron's database does.
func (t *table[V]) find(r *region, who caller, id string) (*V, *refusal) {
	if row := rowsOf[V](r)[strings.ToLower(id)]; row != nil && t.visible(r, who, row) {
		return row, nil
	} else if row != nil && t.policyHides {
		return nil, noSuchPath()
	}
	return nil, noSuch(t.missing, id)
}

func (t *table[V]) refer(r *region, who caller, id nullable) *refusal {
	_, err := t.find(r, who, string(id))
	return when(id != "", err)
}

func (t *table[V]) own(r *region, who caller, id, verb string) (*V, *refusal) {
	row, err := t.find(r, who, id)
	if err == nil && !who.admin && (t.adminsWrite || baseOf(row).ProjectID != who.project) {
		return nil, forbidden(verb + "_" + t.singular)
	}
	return row, err
}

func (t *table[V]) show(r *region, who caller, row *V) attributes {
	var shown attributes
	_ = recast(row, &shown)
	if t.dress != nil {
		t.dress(r, who, row, shown)
	}
	for _, key := range append(strings.Fields(t.absent), r.unknownAttributes...) {
		delete(shown, key)
	}
	maps.DeleteFunc(shown, func(key string, _ any) bool { return !who.admin && listed(t.adminsSee, key) })
	return shown
}
