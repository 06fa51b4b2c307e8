package fakecloud

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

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
	// mutable and fixed are the attributes that a PUT and only a POST may carry; adminOnly are among them.
	mutable, fixed, adminOnly string
	// absent are the attributes of every row that this collection lacks.
	absent   string
	defaults V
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
	return who.admin || baseOf(row).ProjectID == who.project || t.lent != nil && t.lent(r, who, row)
}

func (t *table[V]) all(r *region, who caller) []*V {
	return rowsOf[V](r).where(func(row *V) bool { return t.visible(r, who, row) })
}

func (t *table[V]) find(r *region, who caller, id string) (*V, *refusal) {
	if row := rowsOf[V](r)[id]; row != nil && t.visible(r, who, row) {
		return row, nil
	}
	return nil, noSuch(t.missing, id)
}

func (t *table[V]) own(r *region, who caller, id, verb string) (*V, *refusal) {
	row, err := t.find(r, who, id)
	if err == nil && !who.admin && baseOf(row).ProjectID != who.project {
		return nil, forbidden(verb + "_" + t.singular)
	}
	return row, err
}

func (t *table[V]) create(r *region, who caller, given attributes) (*V, *refusal) {
	row := t.defaults
	*baseOf(&row) = newRecord(who.project)
	baseOf(&row).Revision = t.firstRevision
	return t.write(r, who, nil, &row, given)
}

func (t *table[V]) update(r *region, who caller, id string, given attributes) (*V, *refusal) {
	old, err := t.own(r, who, id, "update")
	if err != nil {
		return nil, err
	}
	return t.write(r, who, old, old, given)
}

func (t *table[V]) write(r *region, who caller, old, start *V, given attributes) (*V, *refusal) {
	if err := t.admit(r, who, old == nil, given); err != nil {
		return nil, err
	}
	var merged attributes
	_ = recast(start, &merged)
	maps.Copy(merged, given)
	row := new(V)
	if err := recast(merged, row); err != nil {
		return nil, refuse(http.StatusBadRequest, "HTTPBadRequest", "Invalid input: %v", err)
	}
	for _, text := range []string{baseOf(row).Name, baseOf(row).Description} {
		if utf8.RuneCountInString(text) > 255 {
			return nil, refuse(http.StatusBadRequest, "HTTPBadRequest", "Invalid input for name. Reason: '%s' exceeds maximum length of 255.", text)
		}
		if strings.ContainsFunc(text, func(letter rune) bool { return letter > 0xffff }) { // the database takes three bytes a character
			return nil, refuse(http.StatusInternalServerError, "HTTPInternalServerError", "Request Failed: internal server error while processing your request.")
		}
	}
	if err := t.save(r, who, old, row, given); err != nil {
		return nil, err
	}
	if old != nil {
		baseOf(row).Revision++
	}
	t.reviseParent(r, row)
	rowsOf[V](r)[baseOf(row).ID] = row
	return row, nil
}

func (t *table[V]) admit(r *region, who caller, creating bool, given attributes) *refusal {
	verb := "update"
	if creating {
		verb = "create"
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		switch {
		case !listed(t.mutable+" "+t.fixed, key) || slices.Contains(r.unknownAttributes, key):
			return refuse(http.StatusBadRequest, "HTTPBadRequest", "Unrecognized attribute(s) '%s'", key)
		case !creating && listed(t.fixed, key):
			return refuse(http.StatusBadRequest, "HTTPBadRequest", "Cannot update read-only attribute %s", key)
		case listed(t.adminOnly, key) && !who.admin && (given[key] != false || !creating) && (!r.options.OVH || !strings.HasPrefix(key, "provider:")):
			return forbidden(verb + "_" + t.singular + ":" + key)
		}
	}
	return nil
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
	return shown
}
