package agenttest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
)

// server writes JSON-RPC as Codex does: a message a line, with no "jsonrpc" member.
type server struct {
	in          *bufio.Reader
	transcript  io.Writer
	initialized bool
	turns, asks int
}

type message struct {
	ID, Result, Error json.RawMessage
	Method            string
}

func (s *server) read() (m message, err error) {
	line, err := s.in.ReadBytes('\n')
	if err != nil {
		return m, err
	}
	if _, err := s.transcript.Write(line); err != nil {
		return m, err
	}
	err = json.Unmarshal(line, &m)
	return m, err
}

// awaitTurn serves requests up to and including the next turn/start.
func (s *server) awaitTurn() error {
	for {
		m, err := s.read()
		switch {
		case err != nil:
			return err
		case m.Method == "initialize":
			send(`{"id":%s,"result":{"userAgent":"stand-in"}}`, m.ID)
		case m.Method == "initialized":
			s.initialized = true
		case m.Method == "thread/start" && s.initialized:
			send(`{"id":%s,"result":{"thread":{"id":"thread"}}}`, m.ID)
		case m.Method == "turn/start" && s.initialized:
			s.turns++
			send(`{"id":%s,"result":{"turn":{"id":"turn-%d","items":[],"status":"inProgress"}}}`, m.ID, s.turns)
			return nil
		default:
			return fmt.Errorf("unexpected message %q", m.Method)
		}
	}
}

func (s *server) ask(method, params string) error {
	s.asks++
	send(`{"id":%d,"method":%s,"params":%s}`, s.asks, quote(method), params)
	m, err := s.read()
	if err != nil {
		return err
	}
	if string(m.ID) != fmt.Sprint(s.asks) {
		return fmt.Errorf("request %d was answered with the id %s", s.asks, m.ID)
	}
	s.say(string(m.Result) + string(m.Error))
	return nil
}

func (s *server) item() string {
	return fmt.Sprintf(`"threadId":"thread","turnId":"turn-%d","itemId":"item"`, s.turns)
}

func (s *server) say(text string) {
	send(`{"method":"item/agentMessage/delta","params":{%s,"delta":%s}}`, s.item(), quote(text))
}

func (s *server) endTurn(status, cause string) {
	send(`{"method":"turn/completed","params":{"threadId":"thread","turn":{"id":"turn-%d","items":[],"status":%q,"error":%s}}}`,
		s.turns, status, cause)
}

func send(format string, args ...any) { fmt.Println(fmt.Sprintf(format, args...)) }

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
