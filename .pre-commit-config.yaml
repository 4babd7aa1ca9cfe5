# The versions match those in tox.ini.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix --force-exclude
        language: python
        additional_dependencies: ["ruff>=0.17,<0.18"]
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: python
        additional_dependencies: ["ruff>=0.17,<0.18"]
        types: [python]
      - id: layers
        name: import layers
        entry: lint-imports --no-cache
        language: python
        additional_dependencies: ["import-linter>=2.18,<3"]
        files: ^nx_citation_gen/
        pass_filenames: false
