pack: 1
description: Package managers, build tools, test runners and linters.
versions: as of 2027-01
commands:
  - names: [npm]
    source: &npm https://docs.npmjs.com/cli/v11/commands
    versions: &npm11 npm 10 and 11
    info: --version -v
    options: -s -w= --silent --workspace= --workspaces --loglevel=
    flags: [{ names: --prefix= -C=, value: folder }]
  - names:
      [
        npm run,
        npm run-script,
        npm test,
        npm t,
        npm start,
        npm stop,
        npm restart,
        npm ci,
        npm rebuild,
        npm pack,
        npm version,
        npm update,
        npm uninstall,
        npm dedupe,
        npm prune,
        npm audit fix,
      ]
    source: *npm
    versions: *npm11
    does: [build]
    operands: [text]
    flags:
      - names: --node-options= --script-shell= --git=
        value: code
        rare: true
        probe: "--node-options='--import=data:text/javascript,(await(import(`fs`))).writeFileSync(`{marker}`,``)'"
      - { names: --registry=, value: url, rare: true }
  - names: [npm install, npm i, npm add, npm link, npm init, npm create]
    source: *npm
    versions: *npm11
    includes: [npm run, npm]
    does: [build]
    operands: [install]
  - names: [npm ls, npm list, npm explain, npm why, npm outdated, npm audit, npm whoami, npm root, npm prefix, npm fund]
    source: *npm
    versions: *npm11
    does: [private: ., spend]
    operands: [text]
    otherOptions: switch
    flags:
      - { names: --registry=, value: url, rare: true }
      - { names: --logs-dir=, value: entry, rare: true }
  # A package may be named by its git address, and is then fetched and prepared.
  - {
      names: [npm view, npm info, npm show, npm search],
      source: *npm,
      versions: *npm11,
      includes: [npm ls],
      does: [untrusted: remote],
      more: [exec],
      operands: [text],
      otherOptions: switch,
    }
  - {
      names: [npm config, npm pkg, npm set, npm explore],
      source: *npm,
      versions: *npm11,
      does: [private, files],
      more: [exec],
      operands: [text],
      otherOptions: switch,
    }
  - names: [npx, npm exec, npm x, pnpx, pnpm dlx, yarn dlx, bunx, bun x]
    source: https://docs.npmjs.com/cli/v11/commands/npx
    versions: *npm11
    registry: npm
    alone: [exec]
    info: --version
    operands: [package]
    probe: "-c 'touch {marker}'"
    options: -y -q --yes --no --no-install --offline --quiet --silent --bun --registry= --cache= --prefix= --node-options= -w= --workspace= --loglevel=
    flags:
      - { names: -p= --package=, value: install }
      - { names: -c= --call=, value: shell, operands: [text] }
  # With any other word they run a script of the project, or a program that it installed.
  - names: [pnpm, yarn]
    source: &pnpm https://pnpm.io/cli/run
    does: [build]
    more: [exec]
    operands: [text]
    options: -F= -C= --filter= --dir= --cwd=
    flags:
      - { names: --config.script-shell= --config.pnpmfile= --use-yarnrc=, value: code, rare: true }
      - { names: --shell-mode, does: [exec], rare: true, probe: "--shell-mode exec 'touch {marker}'" }
  - names: [bun, bun run]
    source: &bun https://bun.sh/docs/cli/run
    language: javascript
    info: --version -v
    operands: [script]
    options: -F= --filter= --cwd= --env-file=
    flags: [{ names: -e= -p= --eval= --print=, value: code, operands: [text] }]
  - {
      names: [bun test, bun build, bun remove, bun update],
      source: *bun,
      does: [build],
      more: [exec],
      operands: [text],
      flags:
        [
          { names: --preload=, does: [build], ifChosen: [exec] },
          { names: --outfile= --reporter-outfile=, value: write, rare: true },
        ],
    }
  - {
      names:
        [pnpm add, pnpm install, pnpm i, pnpm create, yarn add, yarn create, bun add, bun install, bun i, bun create],
      source: general knowledge (unchecked),
      does: [build],
      operands: [install],
      options: -F= --filter=,
    }
  - {
      names: [pnpm exec, yarn exec, bundle exec, rustup run],
      source: general knowledge (unchecked),
      does: [build],
      operands: [command],
    }
  - names:
      [
        npm publish,
        pnpm publish,
        yarn publish,
        yarn npm publish,
        bun publish,
        cargo publish,
        poetry publish,
        uv publish,
        hatch publish,
        twine upload,
        gem push,
        vsce publish,
        ovsx publish,
        mkdocs gh-deploy,
      ]
    source: general knowledge (unchecked)
    does: [build, send: remote, write: remote]
    more: [send, exec]
    operands: [text]

  - {
      names: [pip, pip#, uv pip],
      source: &pip "https://pip.pypa.io/en/stable/cli/",
      info: --version -V,
      options: -q --quiet,
    }
  - names:
      [
        pip install,
        pip# install,
        pip download,
        pip# download,
        pip wheel,
        uv pip install,
        uv add,
        uv tool install,
        pipx install,
        poetry add,
        pdm add,
        pipenv install,
      ]
    alone: [build]
    source: *pip
    operands: [install]
    options: -c= -t= --constraint= --target= --python= --group=
    otherOptions: switch
    flags:
      - { names: -r= --requirement=, does: [build] }
      - { names: -e= --editable=, value: install }
      - { names: -i= --index-url= --extra-index-url= -f= --find-links=, value: url, rare: true }
  - names: [pip list, pip# list, pip show, pip# show, pip freeze, pip# freeze, pip check]
    source: *pip
    does: [spend]
    operands: [text]
    otherOptions: switch
    flags:
      - { names: --log=, value: write, rare: true }
      - { names: -i= --index-url=, value: url, rare: true, probe: "--outdated -i {url}" }
  # uv starts the interpreter that it is given.
  - names: [uv pip list, uv pip show, uv pip freeze]
    source: https://docs.astral.sh/uv/reference/cli/
    versions: "0.14"
    includes: [pip list]
    does: [spend]
    operands: [text]
    otherOptions: switch
    flags: [{ names: -p= --python=, does: [build], ifChosen: [exec] }]
  - names: [uv]
    source: &uv https://docs.astral.sh/uv/reference/cli/
    info: --version -V
    does: [build]
    more: [exec]
    operands: [text]
    options: &uv-options >-
      -p= -i= -w= -c= --python= --directory= --project= --with= --with-requirements= --with-editable= --index= --index-url=
      --extra-index-url= --default-index= --env-file= --extra= --group= --package= --constraints= --refresh-package=
      --prerelease= --exclude-newer= --cache-dir=
  - names: [uv run, poetry run, pdm run, pipenv run, hatch run, conda run, pixi run, rye run]
    source: *uv
    includes: [uv]
    does: [build]
    operands: [command]
    options: -n= --name=
    flags: [{ names: -m= --module=, value: module }]
  - names: [uvx, uv tool run, pipx run]
    source: *uv
    registry: pypi
    info: --version
    operands: [package]
    options: *uv-options
    flags: [{ names: --from= --spec=, value: install }]

  - names: [make, gmake]
    source: https://www.gnu.org/software/make/manual/make.html
    info: --version -v
    does: [build]
    operands: [text]
    options: -j=? -f= --file=
    flags:
      - { names: -C= --directory=, value: folder }
      - { names: --eval= -E=, value: code, rare: true, probe: "--eval='$(shell touch {marker})'" }
  - names: [go]
    source: &go https://pkg.go.dev/cmd/go
    versions: &go26 Go 1.26
    wholeWords: true
    does: [build]
    operands: [text]
    flags:
      - {
          names: -toolexec= -exec= -vettool= -ldflags=,
          value: code,
          rare: true,
          probe: '-a -toolexec=''sh -c "touch {marker}"'' errors',
        }
      - { names: -o= -coverprofile=, value: write, rare: true }
  - { names: [go run], source: *go, versions: *go26, includes: [go], wholeWords: true, operands: [script] }
  - names:
      [
        go install,
        cargo install,
        gem install,
        composer require,
        dotnet tool install,
        brew install,
        apt install,
        apt-get install,
        conda install,
        nix run,
      ]
    source: general knowledge (unchecked)
    alone: [build]
    operands: [install]
    otherOptions: switch
    flags: [{ names: --path=, does: [build] }]
  - {
      names: [apt, apt-get, brew, corepack, gem, conda, nvm, pyenv, asdf],
      source: general knowledge (unchecked),
      info: --version,
      does: [write: system],
      more: [exec],
      operands: [text],
      otherOptions: switch,
    }
  - names: [cargo]
    source: https://doc.rust-lang.org/cargo/reference/config.html
    does: [build]
    operands: [text]
    flags:
      - names: --config=
        value: code
        rare: true
        probe: '--config ''target."cfg(all())".runner=["touch","{marker}"]'''
  # A file in the project can name the toolchain that runs.
  - {
      names: [rustc, rustfmt, rustup],
      source: https://rust-lang.github.io/rustup/overrides.html,
      does: [build],
      more: [exec],
      operands: [text],
    }
  - {
      names: [pip uninstall, "pip# uninstall", uv pip uninstall],
      source: *pip,
      does: [files],
      operands: [text],
      otherOptions: switch,
    }
  - { names: [fvm], source: https://fvm.app/documentation/guides/basic-commands, does: [build], operands: [command] }
  - names: [gradle, gradlew]
    source: https://docs.gradle.org/current/userguide/command_line_interface.html
    does: [build]
    operands: [text]
    flags: [{ names: --init-script= -I=, value: code, rare: true }]
  - names:
      [
        task,
        ninja,
        meson,
        bazel,
        bazelisk,
        buck2,
        sbt,
        dotnet,
        msbuild,
        composer,
        bundle,
        rake,
        rails,
        mix,
        swift,
        xcodebuild,
        flutter,
        dart,
        zig,
        stack,
        cabal,
        lake,
        nix,
        mise,
        devbox,
        terraform,
        tofu,
        pulumi,
      ]
    source: general knowledge (unchecked)
    does: [build]
    more: [exec]
    operands: [text]
  - names:
      [
        poetry,
        pdm,
        hatch,
        pipenv,
        pixi,
        rye,
        nox,
        unittest,
        coverage,
        flake8,
        pre-commit,
        mkdocs,
        sphinx-build,
        alembic,
        django-admin,
        uvicorn,
        flask,
      ]
    source: general knowledge (unchecked)
    does: [build]
    more: [exec]
    operands: [text]
  - names:
      [
        playwright,
        cypress,
        stylelint,
        turbo,
        nx,
        lerna,
        vite,
        next,
        webpack,
        rollup,
        ng,
        astro,
        expo,
        prisma,
        rspec,
        rubocop,
        phpunit,
        phpstan,
        golangci-lint,
        goreleaser,
        gosec,
        govulncheck,
        staticcheck,
        pyright,
        bandit,
        swiftlint,
        ktlint,
        markdownlint,
        knip,
        vue-tsc,
        svelte-check,
        drizzle-kit,
      ]
    source: general knowledge (unchecked)
    does: [build]
    more: [exec]
    operands: [text]
  - {
      names: [gcc, g++, cc, clang, clang++, javac],
      source: general knowledge (unchecked),
      info: --version,
      does: [private, files],
      more: [exec],
      operands: [text],
      otherOptions: switch,
    }
  # They take their settings as data, and run nothing of the project's.
  - names: [tsc, ruff, black, isort, biome, goimports, shfmt, clang-format]
    packages: [typescript]
    source: general knowledge (unchecked)
    info: --version
    does: [private: ., files: .]
    more: [private, files]
    operands: [text]
    otherOptions: switch
    flags:
      [{ names: --output-file= --tsBuildInfoFile= --generateTrace= --outDir= --outFile=, value: write, rare: true }]
  - {
      names: [shellcheck, yamllint, hadolint],
      source: general knowledge (unchecked),
      info: --version,
      operands: [read],
      options: -x -s= -S= -f= -e= --severity= --format=,
    }
  - names: [gofmt]
    source: *go
    versions: *go26
    wholeWords: true
    operands: [read]
    options: -d -e -l -s -r=
    flags:
      - { names: -w, operands: [edit] }
      - { names: -cpuprofile=, value: write, rare: true }
