services:
  main:
    depends_on:
      desk:
        condition: service_healthy
    volumes:
      - kit:/kit:ro
      - workspace:/kit/workspace
  desk:
    build: ./desk
    environment: $variables
    volumes:
      - kit:/kit
      - workspace:/kit/workspace
    # The builder's code runs here only under bubblewrap, which must be able to make namespaces.
    cap_add: [SYS_ADMIN, NET_ADMIN]
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    healthcheck:
      test: [CMD, test, -e, /kit/.address]
      interval: 2s
      retries: 900
volumes:
  kit:
  workspace:
