package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
)

// buildMutants compiles the tests of every package into work, with all
// their mutants inside. The source stays as it is: the compiler gets an overlay.
func buildMutants(work string) ([]site, error) {
	var sites []site
	r := rewriter{files: token.NewFileSet(), sites: &sites}
	checker := types.Config{Importer: importer.ForCompiler(r.files, "source", nil)}
	overlay := struct{ Replace map[string]string }{make(map[string]string)}
	args := []string{"test", "-c", "-vet=off", "-o", work + "/", "-overlay", filepath.Join(work, "overlay.json")}
	for _, dir := range packages {
		files, err := r.load(dir, &checker)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			path := r.files.Position(file.Pos()).Filename
			source, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			overlay.Replace[path] = filepath.Join(work, fmt.Sprintf("%d.go", len(overlay.Replace)))
			if err := os.WriteFile(overlay.Replace[path], []byte(r.rewrite(file, string(source))), 0o600); err != nil {
				return nil, err
			}
		}
		args = append(args, "./"+dir)
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(work, "overlay.json"), text, 0o600); err != nil {
		return nil, err
	}
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("build the mutants: %w\n%s", err, out)
	}
	return sites, nil
}

// load parses a package and works out its types.
func (r *rewriter) load(dir string, checker *types.Config) ([]*ast.File, error) {
	pkg, err := build.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	files := make([]*ast.File, len(pkg.GoFiles))
	for i, name := range pkg.GoFiles {
		if files[i], err = parser.ParseFile(r.files, filepath.Join(dir, name), nil, 0); err != nil {
			return nil, err
		}
	}
	r.types = &types.Info{Types: make(map[ast.Expr]types.TypeAndValue)}
	_, err = checker.Check(dir, r.files, files, r.types)
	return files, err
}
