package neutron

import (
	"bytes"
	"context"

	"terraform-provider-holdfast/internal/backend/openstack/rest"
	"terraform-provider-holdfast/internal/cloud"
)

type wireSubnetPool struct {
	wireMeta
	Prefixes      texts       `json:"prefixes,omitzero"`
	IPVersion     int64       `json:"ip_version,omitzero"`
	DefaultLength quotedCount `json:"default_prefixlen,omitzero"`
	MinLength     quotedCount `json:"min_prefixlen,omitzero"`
	MaxLength     quotedCount `json:"max_prefixlen,omitzero"`
	Quota         count       `json:"default_quota,omitzero"`
	ScopeID       nullable    `json:"address_scope_id,omitzero"`
	Shared        flag        `json:"shared,omitzero"`
	Default       flag        `json:"is_default,omitzero"`
}

// quotedCount is a number that Neutron gives as text in most answers.
type quotedCount struct{ count }

// UnmarshalJSON implements [json.Unmarshaler].
func (q *quotedCount) UnmarshalJSON(data []byte) error {
	return q.count.UnmarshalJSON(bytes.Trim(data, `"`))
}

type subnetPoolStore struct {
	collection[cloud.SubnetPool, wireSubnetPool]
}

func (api *API) subnetPoolStore() subnetPoolStore {
	return subnetPoolStore{collection[cloud.SubnetPool, wireSubnetPool]{
		api: api, path: "subnetpools", singular: "subnetpool", missing: "SubnetPoolNotFound",
		fromWire: func(w wireSubnetPool) cloud.SubnetPool {
			return cloud.SubnetPool{
				Prefixes: sorted(w.Prefixes), IPVersion: w.IPVersion, DefaultLength: w.DefaultLength.count, MinLength: w.MinLength.count,
				MaxLength: w.MaxLength.count, Quota: w.Quota, AddressScopeID: w.ScopeID.text, Shared: w.Shared, Default: w.Default,
			}
		},
		toWire: func(p cloud.SubnetPool) wireSubnetPool {
			return wireSubnetPool{
				wireMeta: labels(p.Meta), Prefixes: p.Prefixes, DefaultLength: quotedCount{p.DefaultLength}, MinLength: quotedCount{p.MinLength},
				MaxLength: quotedCount{p.MaxLength}, Quota: p.Quota, ScopeID: nullable{p.AddressScopeID}, Shared: p.Shared, Default: p.Default,
			}
		},
	}}
}

// Update implements [cloud.Store]. A PUT can only add prefixes.
func (s subnetPoolStore) Update(ctx context.Context, current, change cloud.SubnetPool) (cloud.SubnetPool, error) {
	pool, err := s.collection.Update(ctx, current, change)
	// The answer to this PUT leaves out what is null, which a read shows.
	pool.Quota.Set, pool.AddressScopeID.Set = true, true
	if err != nil || len(change.DropPrefixes) == 0 {
		return pool, err
	}
	r := s.action(pool.Region, pool.ID, "remove_prefixes", wireSubnetPool{Prefixes: cloud.Some(change.DropPrefixes)})
	a, err := s.api.callExtension(ctx, "subnetpool-prefix-ops", r)
	if err == nil {
		pool.Prefixes, err = rest.Decode[texts](a, "prefixes")
	}
	pool.Prefixes = sorted(pool.Prefixes)
	return pool, err
}
