# An example for .gitlab-ci.yml. The job's image needs the toolchain and linkdoctor.
links:
  script:
    - cmake -S . -B build -G Ninja
    - ninja -C build -k 0 || built=$?
    - linkdoctor analyze build --fail-on warning --strict --format gitlab >gl-code-quality.json
    - exit "${built:-0}"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality.json
