pack: 1
description: >-
  Test runners, linters and task runners, flag by flag. Each flag's effect was seen in a run of the version named. All of
  them run the project's code, and an option that is not listed is taken to run any code.
commands:
  - names: [pytest]
    source: https://docs.pytest.org/en/stable/reference/reference.html#command-line-flags
    versions: "9.2"
    does: [build]
    more: [exec]
    operands: [text]
    options: -q -v -x -s -k= -m= -r= -n= --tb= --lf --ff --maxfail= --durations= --collect-only --co --no-header
    flags:
      # Each of these imports a module by its name.
      - { names: -p= -W= -o= --pdbcls= --override-ini=, does: [build], ifChosen: [exec] }
      - { names: --junitxml= --junit-xml= --log-file= --debug=?, value: write, rare: true }
  - names: [mypy]
    source: https://mypy.readthedocs.io/en/stable/command_line.html
    versions: "2.5"
    does: [build]
    more: [exec]
    operands: [text]
    options: --strict --ignore-missing-imports --show-error-codes --pretty --python-version=
    flags:
      - { names: --python-executable=, value: code, rare: true }
      - { names: --config-file=, does: [build] }
      - { names: --junit-xml=, value: write, rare: true }
  - names: [pylint]
    source: https://pylint.readthedocs.io/en/stable/user_guide/configuration/all-options.html
    versions: "4.2"
    does: [build]
    more: [exec]
    operands: [text]
    options: -E -d= -e= -j= --errors-only --disable= --enable= --fail-under=
    flags:
      - { names: --init-hook=, value: code, rare: true, probe: '--init-hook=''open("{marker}","w")'' .' }
      - { names: --load-plugins=, does: [build], ifChosen: [exec] }
      - { names: --output=, value: write, rare: true }
  - names: [tox]
    source: https://tox.wiki/en/stable/cli_interface.html
    versions: "4.71"
    does: [build]
    more: [exec]
    operands: [text]
    options: -e= -q -v -r --recreate
    flags:
      - names: -x= --override=
        value: code
        rare: true
        probe: '-x ''testenv.commands=python -c "open(\"{marker}\",\"w\")"'''
  - names: [eslint]
    source: https://eslint.org/docs/latest/use/command-line-interface
    versions: "10.17"
    does: [build]
    more: [exec]
    operands: [text]
    options: --fix --quiet --cache --ext= --max-warnings=
    flags:
      - { names: -c= -f= --config= --format= --parser=, does: [build], ifChosen: [exec] }
      - { names: -o= --output-file=, value: write, rare: true }
  - names: [prettier]
    source: https://prettier.io/docs/cli
    versions: "3.10"
    does: [build]
    more: [exec]
    operands: [text]
    options: -w -c -l -u --write --check --list-different --ignore-unknown --cache --log-level=
    flags:
      - { names: --config=, does: [build], ifChosen: [exec] }
      # A plugin may be a `data:` address, which needs no file.
      - names: --plugin=
        value: code
        rare: true
        probe: "--plugin='data:text/javascript,(await(import(`fs`))).writeFileSync(`{marker}`,``)' package.json"
  - names: [jest]
    source: https://jestjs.io/docs/cli
    versions: "30.5"
    does: [build]
    more: [exec]
    operands: [text]
    options: -t= -i -u --testNamePattern= --runInBand --coverage --ci --json --silent --verbose --passWithNoTests
    flags:
      - { names: --globalSetup= --reporters=, does: [build], ifChosen: [exec] }
      - { names: --outputFile=, value: write, rare: true, probe: "--json --outputFile={marker}" }
  - names: [vitest]
    source: https://vitest.dev/guide/cli
    versions: "4.1"
    does: [build]
    more: [exec]
    operands: [text]
    options: -t= -u --run --testNamePattern= --coverage --silent --passWithNoTests --maxWorkers=
    flags:
      - { names: -c= --config=, does: [build], ifChosen: [exec] }
      - names: --execArgv=
        value: code
        rare: true
        probe: "--run --execArgv='--import=data:text/javascript,(await(import(`fs`))).writeFileSync(`{marker}`,``)'"
      - { names: --outputFile=, value: write, rare: true, probe: "--run --reporter=json --outputFile={marker}" }
  - names: [mocha]
    source: https://mochajs.org/#command-line-usage
    versions: "12.0"
    does: [build]
    more: [exec]
    operands: [text]
    options: -g= -t= -b --grep= --timeout= --bail --recursive --exit
    flags: [{ names: -r= --require=, does: [build], ifChosen: [exec] }]
  - names: [just]
    source: https://just.systems/man/en/
    versions: "1.59"
    does: [build]
    more: [exec]
    operands: [text]
    options: -l -n -q --list --dry-run --quiet --summary
    flags:
      - { names: -c= --command=, value: code, rare: true, probe: "--command touch {marker}" }
      - { names: --shell= --shell-arg= --chooser=, value: code, rare: true }
  - names: [cmake]
    source: https://cmake.org/cmake/help/latest/manual/cmake.1.html
    versions: "3.25"
    does: [build]
    more: [exec]
    operands: [text]
    options: -S= -B= -G= -j=? --build= --preset= --target= --config= --parallel=?
    flags:
      - { names: -E=, value: code, rare: true, probe: "-E touch {marker}" }
      - { names: -P=, does: [build] }
  - names: [ctest]
    source: https://cmake.org/cmake/help/latest/manual/ctest.1.html
    versions: "3.25"
    does: [build]
    more: [exec]
    operands: [text]
    options: -R= -C= -V -j=? --output-on-failure --test-dir= --preset=
    flags:
      - { names: --test-command=, value: code, rare: true }
      - { names: -S=, does: [build] }
  # Any plugin can be named as a goal, such as exec:exec.
  - names: [mvn, mvnw]
    source: https://maven.apache.org/run.html
    versions: "3.8"
    does: [build]
    more: [exec]
    operands: [text]
    flags: [{ names: -l= --log-file=, value: write, rare: true, probe: "-o -l {marker}" }]
