package jiratest

import (
	"encoding/json"
	"net/http"
	"strconv"
)

// statuses is the site's workflow, in which any status leads to any other.
func statuses() []string { return []string{"To Do", "In Progress", "In Review", "Done"} }

func (s *Server) newRoutes() *http.ServeMux {
	mux, api := http.NewServeMux(), "/rest/api/"+string(s.flavour)
	if s.flavour == Cloud {
		mux.HandleFunc("POST "+api+"/search/jql", s.searchByToken)
		mux.HandleFunc("POST "+api+"/issue/bulkfetch", s.bulkFetch)
	} else {
		mux.HandleFunc("POST "+api+"/search", s.searchByOffset)
	}
	onIssue := func(method, path string, handle func(http.ResponseWriter, *http.Request, *Issue)) {
		mux.HandleFunc(method+" "+api+"/issue/{key}"+path, func(w http.ResponseWriter, r *http.Request) {
			if issue := s.find(r.PathValue("key")); issue != nil {
				handle(w, r, issue)
				return
			}
			refuse(w, http.StatusNotFound, "No such issue, or no permission to see it.")
		})
	}
	onIssue("GET", "", func(w http.ResponseWriter, r *http.Request, issue *Issue) {
		reply(w, http.StatusOK, s.encode(issue, r.URL.Query()["fields"]))
	})
	onIssue("GET", "/comment", listComments)
	onIssue("POST", "/comment", s.addComment)
	onIssue("GET", "/transitions", listTransitions)
	onIssue("POST", "/transitions", move)
	return mux
}

func listComments(w http.ResponseWriter, r *http.Request, issue *Issue) {
	start, _ := strconv.Atoi(r.URL.Query().Get("startAt")) // absent means 0
	reply(w, http.StatusOK, commentPage(issue, start))
}

func (s *Server) addComment(w http.ResponseWriter, r *http.Request, issue *Issue) {
	var request struct{ Body json.RawMessage }
	if !read(w, r, &request) {
		return
	}
	var markup string
	var root adf
	valid := json.Unmarshal(request.Body, &markup) == nil && markup != ""
	if s.flavour == Cloud {
		valid = json.Unmarshal(request.Body, &root) == nil && root.Type == "doc" && root.Version == 1 && root.valid()
	}
	if !valid {
		refuse(w, http.StatusBadRequest, "The comment body is not valid.")
		return
	}
	issue.Comments = append(issue.Comments, request.Body)
	reply(w, http.StatusCreated, encodeComment(issue, len(issue.Comments)-1))
}

func listTransitions(w http.ResponseWriter, _ *http.Request, issue *Issue) {
	type transition struct {
		ID   string `json:"id"`
		Name string `json:"name"`
		To   status `json:"to"`
	}
	var page struct {
		Transitions []transition `json:"transitions"`
	}
	for id, name := range statuses() {
		if name != issue.Status {
			page.Transitions = append(page.Transitions, transition{strconv.Itoa(id), "Move to " + name, encodeStatus(name)})
		}
	}
	reply(w, http.StatusOK, page)
}

func move(w http.ResponseWriter, r *http.Request, issue *Issue) {
	var request struct{ Transition struct{ ID string } }
	if !read(w, r, &request) {
		return
	}
	for id, name := range statuses() {
		if strconv.Itoa(id) == request.Transition.ID && name != issue.Status {
			issue.Status = name
			issue.Moves++
			w.WriteHeader(http.StatusNoContent)
			return
		}
	}
	refuse(w, http.StatusBadRequest, "That transition is not valid for this issue.")
}

// read refuses unknown fields, as Jira does.
func read(w http.ResponseWriter, r *http.Request, request any) bool {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(request)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return err == nil
}

func refuse(w http.ResponseWriter, code int, message string) {
	reply(w, code, map[string][]string{"errorMessages": {message}})
}

func reply(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // a client that has gone is no failure of the site
}
