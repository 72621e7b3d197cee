package dashboard

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
)

func TestSignIn(t *testing.T) {
	repo := testenv.Repo(t)
	repo.Enter()
	s, err := Listen(t.Context(), repo.Dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.listener.Close() })
	if address := s.listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("it listens on %s", address)
	}

	for i, attempt := range []struct {
		address string
		admits  bool
	}{
		{s.URL(), true},
		{s.URL(), true},
		{s.OneTimeURL(), true},
		{s.OneTimeURL(), false},
		{s.door.url(newDoor(0).token), false},
	} {
		answer := httptest.NewRecorder()
		s.door.guard(nil).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, attempt.address, nil))
		cookie, err := http.ParseSetCookie(answer.Header().Get("Set-Cookie"))
		if (err == nil) != attempt.admits {
			t.Errorf("attempt %d: cookie %v", i, cookie)
		} else if err == nil && (!cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || strings.Contains(attempt.address, cookie.Value)) {
			t.Errorf("attempt %d: a weak cookie %v", i, cookie)
		}
	}
}
