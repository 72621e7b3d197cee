package gitstate

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// stagedTree returns the tree that the index holds, if git has already written
// that tree and noted it in the index, as `git commit` does before it runs a hook.
// Otherwise it returns "", and git has to be asked.
//
// Any git command would first parse every entry, which for 100,000 files takes twice as
// long as all the rest of a hook.
func (r *Repo) stagedTree() ID {
	tree := readCacheTree(r.indexFile, len(r.emptyTree())/2).root()
	if tree == "" {
		return ""
	}
	if found, err := r.Stat(string(tree)); err != nil || found[0].Type != "tree" {
		return ""
	}
	return tree
}

// cacheTree is an index's record of the trees that it holds; see gitformat-index(5).
// Each folder comes before those in it, as "<name>\0<files> <subfolders>\n<id>". It has
// no records if it is stale, or cannot be read.
type cacheTree struct {
	records  []byte
	hashSize int
}

func readCacheTree(indexFile string, hashSize int) cacheTree {
	file, err := os.Open(indexFile)
	if err != nil {
		return cacheTree{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return cacheTree{}
	}
	return findCacheTree(file, info.Size(), hashSize)
}

// findCacheTree reads no entry: extensions follow those and end at the checksum, so
// it searches from the end.
func findCacheTree(index io.ReaderAt, size int64, hashSize int) cacheTree {
	var header [12]byte
	if _, err := index.ReadAt(header[:], 0); err != nil || string(header[:4]) != "DIRC" {
		return cacheTree{}
	}
	entries := strconv.FormatUint(uint64(binary.BigEndian.Uint32(header[8:])), 10)
	end := size - int64(hashSize)
	for span := int64(32 << 10); end > 0; span *= 4 {
		start := max(end-span, 0)
		tail := make([]byte, end-start)
		if _, err := index.ReadAt(tail, start); err != nil {
			break
		}
		// The root has no name, and -1 files once it is stale.
		body, found := lastExtension(tail, "TREE")
		if found && bytes.HasPrefix(body, []byte("\x00"+entries+" ")) {
			return cacheTree{body, hashSize}
		} else if found || start == 0 {
			break
		}
	}
	return cacheTree{}
}

// root is the tree that the index holds, or "".
func (t cacheTree) root() ID {
	if _, id, _ := bytes.Cut(t.records, []byte("\n")); len(id) >= t.hashSize {
		return ID(hex.EncodeToString(id[:t.hashSize]))
	}
	return ""
}

// folders lists every folder that holds a tracked file, the top one too, or none of them.
func (t cacheTree) folders() (folders []string) {
	// parents has each folder as often as it has subfolders that are yet to come.
	parents, rest := []string{"."}, t.records
	for len(parents) > 0 {
		name, record, _ := bytes.Cut(rest, []byte{0})
		counts, record, _ := bytes.Cut(record, []byte("\n"))
		files, number, _ := strings.Cut(string(counts), " ")
		subfolders, err := strconv.Atoi(number)
		if err != nil || files == "-1" || len(record) < t.hashSize || subfolders < 0 || len(parents)+subfolders > len(rest) {
			return nil
		}
		folder := path.Join(parents[len(parents)-1], string(name))
		parents = append(parents[:len(parents)-1], slices.Repeat([]string{folder}, subfolders)...)
		folders, rest = append(folders, folder), record[t.hashSize:]
	}
	return folders
}

// lastExtension believes a signature only where the sizes of the extensions
// from there on lead exactly to the end.
func lastExtension(tail []byte, signature string) (body []byte, found bool) {
	const head = 8 // a signature and a size
	for limit := len(tail); ; {
		if limit = bytes.LastIndex(tail[:limit], []byte(signature)); limit < 0 {
			return nil, false
		}
		at := int64(limit)
		for at+head <= int64(len(tail)) {
			at += head + int64(binary.BigEndian.Uint32(tail[at+4:]))
		}
		if at == int64(len(tail)) {
			return tail[limit+head:][:binary.BigEndian.Uint32(tail[limit+4:])], true
		}
	}
}
