package testbed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
)

// schemasVariable names a folder with OVHcloud's openapi-v1.json and openapi-v2.json, which are not ours to ship.
const schemasVariable = "HOLDFAST_TEST_OVH_SCHEMAS"

type schemas map[string]routers.Router

var loadSchemas = sync.OnceValues(func() (schemas, error) {
	loaded := schemas{}
	for prefix, file := range map[string]string{"/1.0": "openapi-v1.json", "/v2": "openapi-v2.json"} {
		document, err := openapi3.NewLoader().LoadFromFile(filepath.Join(os.Getenv(schemasVariable), file))
		if err != nil {
			return nil, err
		}
		document.Servers = openapi3.Servers{{URL: prefix}}
		for _, schema := range document.Components.Schemas { // otherwise a misspelt field passes
			if len(schema.Value.Properties) > 0 {
				schema.Value.AdditionalProperties.Has = new(false)
			}
		}
		if loaded[prefix], err = gorillamux.NewRouter(document); err != nil {
			return nil, err
		}
	}
	return loaded, loaded.selfCheck()
})

// selfCheck shows that validation can fail.
func (s schemas) selfCheck() error {
	for body, valid := range map[string]bool{`{"name": "n", "vlanId": 7}`: true, `{"name": "n", "vlanID": 7}`: false} {
		request := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/1.0/cloud/project/p/region/r/network", strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		if _, err := s.checkRequest(request); (err == nil) != valid {
			return errors.Join(errors.New("the schemas misjudge "+body), err)
		}
	}
	return nil
}

func (s schemas) checkRequest(request *http.Request) (*openapi3filter.RequestValidationInput, error) {
	router := s["/"+strings.Split(request.URL.Path, "/")[1]]
	route, parameters, err := router.FindRoute(request)
	if err != nil {
		return nil, err
	}
	input := &openapi3filter.RequestValidationInput{Request: request, Route: route, PathParams: parameters, Options: &openapi3filter.Options{
		AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true,
	}}
	return input, openapi3filter.ValidateRequest(request.Context(), input)
}

// inSchemas are the routes that the schemas cover. They lack security groups and the other services.
var inSchemas = regexp.MustCompile(`/project(/[^/]+(/region(/[^/]+)?)?(/(network|gateway|floatingip|publicIp|operation|vrack)\b.*)?)?$`)

// validated fails the test for any request, successful reply or IAM action that OVHcloud's schemas do not allow.
func validated(t testing.TB, face http.Handler) http.Handler {
	if os.Getenv(schemasVariable) == "" {
		return face
	}
	loaded, err := loadSchemas()
	Must(t, err)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !inSchemas.MatchString(r.URL.Path) {
			face.ServeHTTP(w, r)
			return
		}
		input, err := loaded.checkRequest(r)
		if err != nil {
			t.Errorf("request %s %s breaks OVHcloud's schema: %v", r.Method, r.URL, err)
			face.ServeHTTP(w, r)
			return
		}
		recorder := httptest.NewRecorder()
		face.ServeHTTP(recorder, r)
		if action, listed := recorder.Header().Get(fakecloud.ActionHeader), fmt.Sprint(input.Route.Operation.Extensions["x-iam-actions"]); action != "" && !strings.Contains(listed, action+" ") {
			t.Errorf("%s %s needs the IAM action %s, not %s", r.Method, r.URL, listed, action)
		}
		// A null listing is an outage that a test asked for.
		if body := recorder.Body.Bytes(); recorder.Code == http.StatusOK && string(bytes.TrimSpace(body)) != "null" {
			if err := openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
				RequestValidationInput: input, Status: recorder.Code, Header: recorder.Header(), Body: io.NopCloser(bytes.NewReader(body)),
			}); err != nil {
				t.Errorf("the reply to %s %s breaks OVHcloud's schema: %v", r.Method, r.URL, err)
			}
		}
		faultproxy.Replay(w, recorder, recorder.Body.Bytes())
	})
}
