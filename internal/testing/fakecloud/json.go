package fakecloud

import (
	"encoding/json"
	"net/http"
)

// attributes are a request's JSON object, whose keys matter as much as its values.
type attributes map[string]any

func (a attributes) has(key string) bool {
	_, ok := a[key]
	return ok
}

func (a attributes) text(key string) string {
	text, _ := a[key].(string)
	return text
}

// recast copies a value into another type through JSON.
func recast(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have left
}

// nullable is text that is null in JSON when it is empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

func (n *nullable) UnmarshalJSON(data []byte) error {
	*n = ""
	return json.Unmarshal(data, (*string)(n))
}

func decodeBody[V any](r *http.Request) V {
	var body V
	_ = json.NewDecoder(r.Body).Decode(&body) // a body that does not parse counts as empty
	return body
}
