package fakecloud

import (
	"net/http"
	"slices"
)

func (r *region) granted(who caller, objectID, action string) bool {
	return r.shares.any(func(s *share) bool { return s.ObjectID == objectID && s.Action == action && s.Target == who.project })
}

type share struct {
	record
	ObjectType string `json:"object_type"`
	ObjectID   string `json:"object_id"`
	Target     string `json:"target_tenant"`
	Action     string `json:"action"`
}

var shares = &table[share]{
	path: "rbac-policies", singular: "rbac_policy", missing: "RbacPolicyNotFound", extension: "rbac-policies", counted: true,
	mutable: "target_tenant", fixed: "object_type object_id action", absent: "name description tags created_at revision_number",
	parent: func(s *share) string { return s.ObjectID },
	save: func(r *region, who caller, _, s *share, _ attributes) *refusal {
		if !slices.ContainsFunc(r.collections, func(c collection) bool { return c.mayShare(r, who, s.ObjectType, s.ObjectID) }) {
			return invalid("Callback validate_rbac_policy_change failed")
		}
		if s.Target == "*" && !who.admin {
			return forbidden("create_rbac_policy:target_tenant")
		}
		return when(r.shares.any(func(o *share) bool {
			return o.ID != s.ID && o.ObjectID == s.ObjectID && o.Target == s.Target && o.Action == s.Action
		}), refuse(http.StatusConflict, "DuplicateRbacPolicy", "An RBAC policy already exists with those values."))
	},
	remove: func(r *region, _ caller, s *share) *refusal {
		return when(r.ports.any(func(p *port) bool {
			return p.ProjectID == s.Target && (p.NetworkID == s.ObjectID || slices.Contains(p.Groups, s.ObjectID))
		}), conflict("RbacPolicyInUse", "RBAC policy on object %s cannot be removed because other objects depend on it.", s.ObjectID))
	},
}

func (t *table[V]) mayShare(r *region, who caller, objectType, id string) bool {
	_, err := t.own(r, who, id, "update")
	return t.sharedAs == objectType && err == nil
}
