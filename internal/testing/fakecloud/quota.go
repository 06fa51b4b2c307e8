package fakecloud

import "net/http"

func quotaDetails(c call) (attributes, *refusal) {
	if project := c.PathValue("project"); project == c.who.project || c.who.admin {
		return c.region.quota(project), nil
	}
	return nil, refuse(http.StatusForbidden, "AdminRequired",
		"User does not have admin privileges: Only admin is authorized to access quotas for another project.")
}

// quota has no limits, and counts what the project uses.
func (r *region) quota(project string) attributes {
	usage := attributes{}
	for _, c := range r.collections {
		c.addUsage(r, project, usage)
	}
	return attributes{"quota": usage}
}

func (t *table[V]) addUsage(r *region, project string, usage attributes) {
	if t.counted && r.has(t.extension) {
		used := rowsOf[V](r).where(func(row *V) bool { return baseOf(row).ProjectID == project })
		usage[t.singular] = attributes{"limit": -1, "used": len(used), "reserved": 0}
	}
}
