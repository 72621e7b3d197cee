package dashboard

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"git-tenon/engine/fault"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types markdown"

const keyHeader = "X-Tenon-Key"

// door decides which requests come from the person who started the dashboard.
//
// Browsers send a host's cookies to all of its ports, so any other server on
// loopback may get to see ours. The cookie therefore opens only the page itself.
// The API also wants the key, which the page keeps in storage that is per port.
type door struct {
	// hosts are the spellings of our own address.
	hosts  []string
	cookie string
	// token and ticket sign in, the ticket only once. They are traded for session and key.
	token, ticket, session, key string
	ticketUsed                  atomic.Bool
}

func newDoor(port int) *door {
	d := &door{cookie: fmt.Sprint("tenon-", port), token: rand.Text(), ticket: rand.Text(), session: rand.Text(), key: rand.Text()}
	d.hosts = []string{fmt.Sprint("127.0.0.1:", port), fmt.Sprint("localhost:", port)}
	if port == 80 {
		d.hosts = append(d.hosts, "127.0.0.1", "localhost")
	}
	return d
}

func (d *door) url(token string) string { return "http://" + d.hosts[0] + "/?token=" + token }

func (d *door) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		origin := r.Header.Get("Origin")
		switch {
		case !slices.Contains(d.hosts, r.Host):
			refuse(w, r, http.StatusForbidden, "the dashboard answers only to "+d.hosts[0])
		case origin != "http://"+r.Host && (origin != "" || r.Method != http.MethodGet && r.Method != http.MethodHead):
			refuse(w, r, http.StatusForbidden, "the dashboard answers only its own pages")
		case r.Method == http.MethodGet && r.URL.Path == "/" && r.URL.Query().Has("token"):
			d.signIn(w, r)
		case !d.hasCookie(r), isAPI(r) && !equal(r.Header.Get(keyHeader), d.key):
			refuse(w, r, http.StatusUnauthorized, "you are not signed in")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (d *door) signIn(w http.ResponseWriter, r *http.Request) {
	token := r.URL.Query().Get("token")
	if !equal(token, d.token) && (!equal(token, d.ticket) || d.ticketUsed.Swap(true)) {
		refuse(w, r, http.StatusUnauthorized, "this sign-in address is not valid, or no longer")
		return
	}
	http.SetCookie(w, &http.Cookie{Name: d.cookie, Value: d.session, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
	http.Redirect(w, r, "/#key="+d.key, http.StatusSeeOther)
}

// hasCookie tries each of our name, since another port can add one.
func (d *door) hasCookie(r *http.Request) bool {
	return slices.ContainsFunc(r.CookiesNamed(d.cookie), func(c *http.Cookie) bool { return equal(c.Value, d.session) })
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

func refuse(w http.ResponseWriter, r *http.Request, status int, why string) {
	const hint = "open the address that git tenon dashboard printed"
	if isAPI(r) {
		writeJSON(w, status, failure{Error: fault.New("signed-out", "%s", why).WithHint(hint)})
		return
	}
	http.Error(w, "git tenon: "+why+"; "+hint+".", status)
}
