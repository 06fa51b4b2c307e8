package fakecloud

import (
	"net/http"
)

func (r *region) granted(who caller, n *network, action string) bool {
	return len(r.shares.where(func(s *share) bool { return s.ObjectID == n.ID && s.Action == action && s.Target == who.project })) > 0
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
		if _, err := networks.own(r, who, s.ObjectID, "update"); err != nil {
			return invalid("Callback validate_rbac_policy_change failed with %q", err.Message)
		}
		if s.Target == "*" && !who.admin {
			return forbidden("create_rbac_policy:target_tenant")
		}
		if len(r.shares.where(func(o *share) bool {
			return o.ID != s.ID && o.ObjectID == s.ObjectID && o.Target == s.Target && o.Action == s.Action
		})) > 0 {
			return refuse(http.StatusConflict, "DuplicateRbacPolicy", "An RBAC policy already exists with those values.")
		}
		return nil
	},
	remove: func(r *region, _ caller, s *share) *refusal {
		if len(r.ports.where(func(p *port) bool { return p.NetworkID == s.ObjectID && p.ProjectID == s.Target })) > 0 {
			return conflict("RbacPolicyInUse", "RBAC policy on object %s cannot be removed because other objects depend on it.", s.ObjectID)
		}
		return nil
	},
}
