package fakecloud

import "net/http"

type addressScope struct {
	record
	IPVersion int  `json:"ip_version"`
	Shared    bool `json:"shared"`
}

var addressScopes = &table[addressScope]{
	path: "address-scopes", singular: "address_scope", missing: "AddressScopeNotFound", extension: "address-scope", sharedAs: "address_scope",
	mutable: "name shared", fixed: "ip_version", adminOnly: "shared", absent: "description tags created_at revision_number",
	save: func(_ *region, _ caller, old, s *addressScope, _ attributes) *refusal {
		switch {
		case s.IPVersion != 4 && s.IPVersion != 6:
			return badRequest("Invalid input for ip_version. Reason: %d is not in valid_values.", s.IPVersion)
		case old != nil && old.Shared && !s.Shared:
			return refuse(http.StatusBadRequest, "AddressScopeUpdateError", "Unable to update address scope %s : Shared address scope can't be unshared.", s.ID)
		}
		return nil
	},
	lent: func(_ *region, _ caller, s *addressScope) bool { return s.Shared },
}
