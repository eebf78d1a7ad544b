"""A builder's job: the kit, the ways out of the sandbox, and sealed scoring.

`engagement` has the levers as they are set, and `levers` what they come to on a domain. To follow
a build from start to end, read `building/build.py`.
"""
